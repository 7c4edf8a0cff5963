#include "level-zero/metrics/card_total.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace zescope::metrics {
namespace {

// How many rows of one tile may wait for a silent other.
constexpr size_t kMaxWaitingRows = 16'384;
constexpr double kWhole = 0x1p32;

// The part of a tile's row that lies in one row of the card.
struct Piece {
  size_t target;
  size_t source;
  // Its bounds within the tile's row, out of kWhole.
  uint64_t from;
  uint64_t to;
  // Its share of the card's row.
  double weight;
};
using Pieces = std::vector<Piece>;

size_t rowsEndingBy(const Rows& rows, int64_t ns) {
  return static_cast<size_t>(std::ranges::upper_bound(rows.endNs, ns) - rows.endNs.begin());
}

// Adds the pieces of `rows` in an interval, and says whether they fill it.
bool cut(const Rows& rows, int64_t startNs, int64_t endNs, size_t target, Pieces& pieces) {
  int64_t reachedNs = startNs;
  for (size_t row = rowsEndingBy(rows, startNs); row < rows.size() && reachedNs < endNs; row++) {
    if (rows.startNs[row] > reachedNs) return false;
    const int64_t untilNs = std::min(endNs, rows.endNs[row]);
    const auto bound = [&](int64_t ns) {
      const auto length = static_cast<double>(rows.endNs[row] - rows.startNs[row]);
      return static_cast<uint64_t>(static_cast<double>(ns - rows.startNs[row]) / length * kWhole);
    };
    const double weight = static_cast<double>(untilNs - reachedNs) / static_cast<double>(endNs - startNs);
    pieces.push_back({target, row, bound(reachedNs), bound(untilNs), weight});
    reachedNs = untilNs;
  }
  return reachedNs == endNs;
}

// The pieces of one count always add up to it, because each is a difference of two rounded bounds.
template <typename Value>
auto shareOf(Value count, const Piece& piece) {
  if constexpr (std::is_floating_point_v<Value>) {
    return count * static_cast<double>(piece.to - piece.from) / kWhole;
  } else {
    const unsigned __int128 wide = count;
    return static_cast<uint64_t>((wide * piece.to >> 32) - (wide * piece.from >> 32));
  }
}

template <typename Value>
Column combine(Combine rule, size_t column, const std::vector<Rows>& tiles, const std::vector<Pieces>& pieces,
               size_t size) {
  const auto fold = [&](auto zero, size_t tileCount, auto step) {
    std::vector<decltype(zero)> totals(size, zero);
    for (size_t tile = 0; tile < tileCount; tile++) {
      const auto& values = std::get<std::vector<Value>>(tiles[tile].columns[column]);
      for (const auto& piece : pieces[tile]) step(totals[piece.target], values[piece.source], piece);
    }
    return totals;
  };
  constexpr bool kWholeNumbers = std::is_integral_v<Value>;

  if (rule == Combine::firstTile) return fold(Value{}, 1, [](auto& total, Value value, auto&) { total = value; });
  if (rule == Combine::addCounts) {
    return fold(std::conditional_t<kWholeNumbers, uint64_t, Value>{}, tiles.size(),
                [](auto& total, Value value, auto& piece) { total += shareOf(value, piece); });
  }
  if (rule == Combine::anyBit) {
    return fold(Value{}, tiles.size(), [](auto& total, Value value, auto&) {
      total = static_cast<Value>(static_cast<uint64_t>(total) | static_cast<uint64_t>(value));
    });
  }
  const auto levels = fold(0.0, tiles.size(), [](auto& total, Value value, auto& piece) {
    total += static_cast<double>(value) * piece.weight;
  });
  const double divisor = rule == Combine::average ? static_cast<double>(tiles.size()) : 1;
  std::vector<Value> values(size);
  std::ranges::transform(levels, values.begin(), [&](double level) {
    return static_cast<Value>(kWholeNumbers ? std::round(level / divisor) : level / divisor);
  });
  return values;
}

}  // namespace

Rows CardTotal::take() {
  const Rows& first = waiting_.front();
  int64_t reachedNs = INT64_MAX;
  for (const auto& rows : waiting_) reachedNs = std::min(reachedNs, rows.size() > 0 ? rows.endNs.back() : INT64_MIN);
  const size_t settled = rowsEndingBy(first, reachedNs);

  Rows card;
  std::vector<Pieces> pieces(waiting_.size());
  for (size_t row = 0; row < settled; row++) {
    bool covered = true;
    for (size_t tile = 0; covered && tile < waiting_.size(); tile++) {
      covered = cut(waiting_[tile], first.startNs[row], first.endNs[row], card.size(), pieces[tile]);
    }
    if (covered) {
      card.startNs.push_back(first.startNs[row]);
      card.endNs.push_back(first.endNs[row]);
      card.durationNs.push_back(first.durationNs[row]);
    }
    for (auto& own : pieces) {
      while (!own.empty() && own.back().target == card.size()) own.pop_back();
    }
  }
  for (size_t column = 0; card.size() > 0 && column < rules_.size(); column++) {
    const auto combineTyped = [&]<typename Value>(const std::vector<Value>&) {
      return combine<Value>(rules_[column], column, waiting_, pieces, card.size());
    };
    card.columns.push_back(std::visit(combineTyped, first.columns[column]));
  }
  forget(settled);
  return card;
}

void CardTotal::forget(size_t settledRows) {
  const int64_t settledNs = settledRows > 0 ? waiting_.front().endNs[settledRows - 1] : INT64_MIN;
  for (auto& rows : waiting_) {
    const size_t surplus = rows.size() - std::min(rows.size(), kMaxWaitingRows);
    rows.dropFirst(std::max(surplus, rowsEndingBy(rows, settledNs)));
  }
}

}  // namespace zescope::metrics
