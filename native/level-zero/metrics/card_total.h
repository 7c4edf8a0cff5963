#pragma once

#include "level-zero/metrics/rows.h"

namespace zescope::metrics {

// How a metric's values on the tiles give the card's.
enum class Combine { addCounts, addRates, average, anyBit, firstTile };

// Joins the tiles' rows into the card's, on the first tile's intervals. Tiles do not report in step, so a row that
// straddles two intervals is shared between them, without losing a count. Only time that every tile covers gives rows.
class CardTotal {
 public:
  CardTotal(size_t tiles, std::vector<Combine> rules) : waiting_(tiles), rules_(std::move(rules)) {}

  void add(size_t tile, const Rows& rows) { waiting_[tile].append(rows); }

  // The rows that have become complete. Counts are widened to 64 bits.
  Rows take();

 private:
  void forget(size_t settledRows);

  std::vector<Rows> waiting_;
  std::vector<Combine> rules_;
};

}  // namespace zescope::metrics
