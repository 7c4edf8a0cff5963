#include "level-zero/metrics/card_total.h"

#include <doctest/doctest.h>

#include <numeric>

namespace zescope::metrics {
namespace {

using Counts = std::vector<uint64_t>;
using Levels = std::vector<double>;

// Rows that adjoin, between these times.
Rows rowsAt(const std::vector<int64_t>& edges, std::vector<Column> columns) {
  return {
      {edges.begin(), edges.end() - 1}, {edges.begin() + 1, edges.end()}, Levels(edges.size() - 1), std::move(columns)};
}

TEST_CASE("a row that straddles two of the card's is shared by time") {
  CardTotal total(2, {Combine::addCounts, Combine::average, Combine::addRates, Combine::firstTile, Combine::anyBit});
  total.add(0, rowsAt({0, 8, 16}, {Counts{1, 2}, Levels{10, 20}, Levels{10, 20}, Counts{8, 9}, Counts{1, 0}}));
  CHECK(total.take().size() == 0);
  total.add(1, rowsAt({0, 4, 20}, {Counts{100, 400}, Levels{0, 40}, Levels{0, 40}, Counts{4, 16}, Counts{2, 0}}));
  const auto card = total.take();
  CHECK(card.endNs == std::vector<int64_t>{8, 16});
  CHECK(card.columns ==
        std::vector<Column>{Counts{201, 202}, Levels{15, 30}, Levels{30, 60}, Counts{8, 9}, Counts{3, 0}});
  CHECK(total.take().size() == 0);
}

TEST_CASE("sharing loses no count, however large") {
  constexpr uint64_t kLarge = (uint64_t{1} << 62) + 1;
  CardTotal total(2, {Combine::addCounts});
  total.add(0, rowsAt({0, 1, 4, 7}, {Counts{0, 0, 0}}));
  total.add(1, rowsAt({0, 7}, {Counts{kLarge}}));
  const auto counts = std::get<Counts>(total.take().columns.at(0));
  CHECK(std::accumulate(counts.begin(), counts.end(), uint64_t{0}) == kLarge);
}

TEST_CASE("narrow counts are widened, and time that one tile lacks gives no row") {
  using Narrow = std::vector<uint32_t>;
  CardTotal total(2, {Combine::addCounts});
  total.add(0, rowsAt({0, 10, 20, 30}, {Narrow{UINT32_MAX, 5, 7}}));
  total.add(1, rowsAt({0, 10}, {Narrow{1}}));
  total.add(1, rowsAt({15, 20, 30}, {Narrow{100, 3}}));
  const auto card = total.take();
  CHECK(card.endNs == std::vector<int64_t>{10, 30});
  CHECK(std::get<Counts>(card.columns.at(0)) == Counts{uint64_t{1} << 32, 10});
}

}  // namespace
}  // namespace zescope::metrics
