#pragma once

#include <array>
#include <vector>

#include "mix/coalescing.h"
#include "mix/counts.h"
#include "mix/schedule.h"

namespace zescope::mix {

enum class Space { kGlobal, kLocal };
enum class Direction { kRead, kWrite, kAtomic };

// Turns issued instructions, and the memory that their lanes touched, into counts for each source line.
class Tally {
 public:
  explicit Tally(unsigned banks) : banks_(banks) {}

  // Where counts go from now on: one for each of the schedule's lines.
  void countInto(std::vector<Counts>& rows) { rows_ = rows.data(); }
  void add(uint32_t row, Count count, double amount = 1) { rows_[row][count] += amount; }

  // One lane's part of the instruction being issued.
  void touch(Space space, Direction direction, Span span);
  void issue(const Site& site, unsigned lanes);
  // What was touched belongs to a copy that the whole work-group made, which has bytes but issues nothing.
  void finishCopy(uint32_t row);

 private:
  template <typename Visit>
  void drain(Visit visit);
  void issueGlobal(const Site& site, Direction direction, std::vector<Span>& spans);
  void addBytes(uint32_t row, Space space, Direction direction, const std::vector<Span>& spans);

  unsigned banks_;
  Counts* rows_ = nullptr;
  bool anyTouched_ = false;
  // By space, then direction.
  std::array<std::array<std::vector<Span>, 3>, 2> touched_;
};

}  // namespace zescope::mix
