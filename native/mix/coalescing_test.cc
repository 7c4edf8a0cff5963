#include "mix/coalescing.h"

#include <doctest/doctest.h>

using namespace zescope::mix;

namespace {

std::vector<Span> sixteenLanes(int64_t start, int64_t stride, uint64_t size = 4) {
  std::vector<Span> spans;
  for (int lane = 0; lane < 16; lane++) spans.push_back({static_cast<uint64_t>(start + lane * stride), size});
  return spans;
}

LineUse linesOf(std::vector<Span> spans) {
  return cacheLines(spans);
}

uint64_t conflictsOf(std::vector<Span> spans, unsigned banks) {
  return bankConflicts(spans, 0xffff, banks);
}

}  // namespace

TEST_CASE("cache lines follow the addresses, in whatever order lanes have them") {
  CHECK(linesOf(sixteenLanes(0, 4)).touched == 1);
  CHECK(linesOf(sixteenLanes(60, -4)).touched == 1);
  CHECK(linesOf(sixteenLanes(128, 0)).touched == 1);
  CHECK(linesOf(sixteenLanes(4, 4)).touched == 2);
  CHECK(linesOf(sixteenLanes(0, 4096)).touched == 16);
  CHECK(linesOf(sixteenLanes(0, 4096)).needed == 1);
  CHECK(linesOf(sixteenLanes(0, 16, 16)).needed == 4);
}

TEST_CASE("a stride is uncoalesced and a shifted row is not") {
  CHECK(linesOf(sixteenLanes(0, 16)).uncoalesced());
  CHECK_FALSE(linesOf(sixteenLanes(4, 4)).uncoalesced());
  CHECK_FALSE(linesOf(sixteenLanes(8, 16, 16)).uncoalesced());
}

TEST_CASE("bank conflicts are the passes that another layout would save") {
  CHECK(conflictsOf(sixteenLanes(0, 4), 16) == 0);
  CHECK(conflictsOf(sixteenLanes(0, 0), 16) == 0);
  CHECK(conflictsOf(sixteenLanes(0, 1, 1), 16) == 0);
  CHECK(conflictsOf(sixteenLanes(0, 16, 16), 16) == 0);
  CHECK(conflictsOf(sixteenLanes(0, 8), 16) == 1);
  CHECK(conflictsOf(sixteenLanes(0, 8), 32) == 0);
  CHECK(conflictsOf(sixteenLanes(0, 64), 16) == 15);
  CHECK(conflictsOf(sixteenLanes(0, 68), 16) == 0);
  // Four times, four lanes of 16 bytes each meet in the same banks.
  CHECK(conflictsOf(sixteenLanes(0, 64, 16), 16) == 4 * 3);
}
