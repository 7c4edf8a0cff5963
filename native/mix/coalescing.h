// What the addresses of one wavefront's access cost.
#pragma once

#include <cstdint>
#include <span>

#include "mix/lanes.h"

namespace zescope::mix {

inline constexpr uint64_t kCacheLineBytes = 64;
inline constexpr uint64_t kSectorBytes = 32;
inline constexpr uint64_t kBankBytes = 4;
inline constexpr unsigned kMaxBanks = 64;

// The bytes that one lane touches.
struct Span {
  uint64_t address;
  uint64_t size;
};

struct LineUse {
  uint64_t touched;
  // If the same distinct bytes lay together.
  uint64_t needed;
  uint64_t sectors;

  // One more line than needed is only a matter of alignment.
  bool uncoalesced() const { return touched >= 2 * needed && touched >= needed + 2; }
};

// It sorts the spans.
LineUse cacheLines(std::span<Span> spans);
// The passes beyond those that as many distinct words need anyway. Lanes that name one word share a pass. The spans
// are those of `lanes` in order, one each. `banks` is a power of two.
uint64_t bankConflicts(std::span<Span> spans, Mask lanes, unsigned banks);
void sortByAddress(std::span<Span> spans);

}  // namespace zescope::mix
