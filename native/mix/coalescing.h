// What the addresses of one wavefront's access cost.
#pragma once

#include <cstdint>
#include <vector>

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

// Both sort the spans.
LineUse cacheLines(std::vector<Span>& spans);
// The passes beyond those that as many distinct words need anyway. Lanes that name one word share a pass.
// `banks` is a power of two.
uint64_t bankConflicts(std::vector<Span>& spans, unsigned banks);

}  // namespace zescope::mix
