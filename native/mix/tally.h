#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "mix/access.h"
#include "mix/coalescing.h"

namespace zescope::mix {

// server/kernels/mix/addon.ts has these in the same order.
enum BlockCount { kRuns, kRunLanes, kDiverged, kIdleLanes, kBlockCounts };
enum AccessCount {
  kIssues,
  kLanes,
  kBytes,
  kLines,
  kLinesNeeded,
  kSectors,
  kUncoalesced,
  kConflicts,
  kQueued,
  kAccessCounts
};

// What one site did in one space.
struct AccessTally {
  uint64_t firstObject;
  // For each stratum.
  std::vector<std::array<uint64_t, kAccessCounts>> counts;
  // Issues, by the distance between neighbouring lanes. It has no value where that is irregular.
  std::map<std::optional<int64_t>, uint64_t> strides;
  // An atomic's operations on each address.
  std::unordered_map<Word, uint64_t> operations;
  uint64_t allOperations = 0;
};

// Counts what is issued, apart for each of the sampler's strata.
class Tally {
 public:
  Tally(size_t blocks, size_t sites, size_t strata, unsigned banks)
      : banks_(banks), blocks_(strata, std::vector<uint64_t>(blocks * kBlockCounts)), accesses_(sites) {}

  void countInto(size_t stratum) { stratum_ = stratum; }
  void add(uint32_t block, BlockCount count, uint64_t amount = 1) {
    blocks_[stratum_][block * kBlockCounts + count] += amount;
  }

  // The first spans are one for each of `lanes`, in order. It sorts them.
  void issue(uint32_t site, Space space, Direction direction, Mask lanes, std::vector<Span>& spans);
  // For a copy by the whole work-group, which issues nothing.
  void addBytes(uint32_t site, Space space, Span span) { of(site, space, span).counts[stratum_][kBytes] += span.size; }

  const std::vector<std::vector<uint64_t>>& blocks() const { return blocks_; }
  // By site, then space. Null where there was no access.
  const auto& accesses() const { return accesses_; }

 private:
  AccessTally& of(uint32_t site, Space space, Span first);

  unsigned banks_;
  size_t stratum_ = 0;
  std::vector<std::vector<uint64_t>> blocks_;
  std::vector<std::array<std::unique_ptr<AccessTally>, 3>> accesses_;
};

}  // namespace zescope::mix
