#include "mix/coalescing.h"

#include <algorithm>
#include <array>

namespace zescope::mix {
namespace {

uint64_t divideUp(uint64_t value, uint64_t by) {
  return (value + by - 1) / by;
}

// Calls `visit(first, end)` for disjoint runs of the aligned units that sorted spans touch. Returns how many units.
template <uint64_t kUnit, typename Visit>
uint64_t distinctUnits(std::span<const Span> spans, Visit visit) {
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

uint64_t extraPasses(std::span<Span> spans, unsigned banks) {
  sortByAddress(spans);
  std::array<uint32_t, kMaxBanks> wordsInBank{};
  const uint64_t words = distinctUnits<kBankBytes>(spans, [&](uint64_t first, uint64_t end) {
    for (uint64_t word = first; word < end; word++) wordsInBank[word & (banks - 1)]++;
  });
  return *std::max_element(wordsInBank.begin(), wordsInBank.begin() + banks) - divideUp(words, banks);
}

}  // namespace

void sortByAddress(std::span<Span> spans) {
  if (!std::ranges::is_sorted(spans, {}, &Span::address)) std::ranges::sort(spans, {}, &Span::address);
}

LineUse cacheLines(std::span<Span> spans) {
  sortByAddress(spans);
  const auto ignore = [](uint64_t, uint64_t) {};
  return {.touched = distinctUnits<kCacheLineBytes>(spans, ignore),
          .needed = divideUp(distinctUnits<1>(spans, ignore), kCacheLineBytes),
          .sectors = distinctUnits<kSectorBytes>(spans, ignore)};
}

uint64_t bankConflicts(std::span<Span> spans, Mask lanes, unsigned banks) {
  if (spans[0].size <= kBankBytes || spans.size() != static_cast<size_t>(std::popcount(lanes)))
    return extraPasses(spans, banks);
  // Wide values are served for as many lanes at a time as fill the banks once, and only those can meet.
  const unsigned together = std::max<uint64_t>(1, std::bit_floor(banks * kBankBytes / spans[0].size));
  uint64_t conflicts = 0;
  for (; lanes != 0; lanes >>= together) {
    const size_t count = std::popcount(lanes & lowBits(together));
    conflicts += extraPasses(spans.first(count), banks);
    spans = spans.subspan(count);
  }
  return conflicts;
}

}  // namespace zescope::mix
