#include "mix/coalescing.h"

#include <algorithm>
#include <array>

namespace zescope::mix {
namespace {

uint64_t divideUp(uint64_t value, uint64_t by) {
  return (value + by - 1) / by;
}

void sortByAddress(std::vector<Span>& spans) {
  if (!std::ranges::is_sorted(spans, {}, &Span::address)) std::ranges::sort(spans, {}, &Span::address);
}

// Calls `visit(first, end)` for disjoint runs of the aligned units that sorted spans touch. Returns how many units.
template <uint64_t kUnit, typename Visit>
uint64_t distinctUnits(const std::vector<Span>& spans, Visit visit) {
  uint64_t total = 0;
  uint64_t seenEnd = 0;
  for (const auto& [address, size] : spans) {
    const uint64_t first = std::max(address / kUnit, seenEnd);
    const uint64_t end = address / kUnit + divideUp(address % kUnit + size, kUnit);
    if (first >= end) continue;
    visit(first, end);
    total += end - first;
    seenEnd = end;
  }
  return total;
}

}  // namespace

LineUse cacheLines(std::vector<Span>& spans) {
  sortByAddress(spans);
  const auto ignore = [](uint64_t, uint64_t) {};
  return {.touched = distinctUnits<kCacheLineBytes>(spans, ignore),
          .needed = divideUp(distinctUnits<1>(spans, ignore), kCacheLineBytes),
          .sectors = distinctUnits<kSectorBytes>(spans, ignore)};
}

uint64_t bankConflicts(std::vector<Span>& spans, unsigned banks) {
  sortByAddress(spans);
  std::array<uint32_t, kMaxBanks> wordsInBank{};
  const uint64_t words = distinctUnits<kBankBytes>(spans, [&](uint64_t first, uint64_t end) {
    for (uint64_t word = first; word < end; word++) wordsInBank[word & (banks - 1)]++;
  });
  return *std::max_element(wordsInBank.begin(), wordsInBank.begin() + banks) - divideUp(words, banks);
}

}  // namespace zescope::mix
