#include "mix/tally.h"

namespace zescope::mix {
namespace {

constexpr size_t kMaxStrides = 64;
constexpr size_t kMaxAddresses = 1 << 20;

// The distance that at least half of the neighbouring lanes keep. A group's rows, or a wrap, may break the rest.
std::optional<int64_t> strideOf(Mask lanes, const std::vector<Span>& spans) {
  std::array<int64_t, kMaxLanes> steps;
  size_t count = 0;
  unsigned previous = std::countr_zero(lanes);
  forEachLane(lanes & (lanes - 1), [&](unsigned lane) {
    const auto distance = static_cast<int64_t>(spans[count + 1].address - spans[count].address);
    steps[count++] = lane == previous + 1 ? distance : distance / (lane - previous);
    previous = lane;
  });
  for (size_t at = 0; at < std::min<size_t>(count, 2); at++) {
    const size_t keeping = std::count(steps.begin(), steps.begin() + count, steps[at]);
    if (2 * keeping >= count && std::abs(steps[at]) < int64_t{1} << (kOffsetBits - 8)) return steps[at];
  }
  return std::nullopt;
}

// The most that name one address.
uint64_t longestQueue(std::span<Span> spans) {
  sortByAddress(spans);
  uint64_t longest = 1;
  for (size_t at = 1, length = 1; at < spans.size(); at++) {
    length = spans[at].address == spans[at - 1].address ? length + 1 : 1;
    longest = std::max<uint64_t>(longest, length);
  }
  return longest;
}

}  // namespace

AccessTally& Tally::of(uint32_t site, Space space, Span first) {
  std::unique_ptr<AccessTally>& tally = accesses_[site][static_cast<size_t>(space)];
  if (!tally) {
    tally = std::make_unique<AccessTally>();
    tally->firstObject = objectOf(first.address);
    tally->counts.resize(blocks_.size());
  }
  return *tally;
}

void Tally::issue(uint32_t site, Space space, Direction direction, Mask lanes, std::vector<Span>& spans) {
  AccessTally& tally = of(site, space, spans[0]);
  auto& counts = tally.counts[stratum_];
  const size_t active = std::popcount(lanes);
  counts[kIssues]++;
  counts[kLanes] += active;
  for (const Span& span : spans) counts[kBytes] += span.size;
  if (active > 1) {
    const std::optional<int64_t> stride = strideOf(lanes, spans);
    tally.strides[tally.strides.size() < kMaxStrides || tally.strides.contains(stride) ? stride : std::nullopt]++;
  }
  if (space == Space::kPrivate) return;

  if (space == Space::kLocal) {
    counts[kConflicts] += bankConflicts(spans, lanes, banks_);
  } else {
    const LineUse lines = cacheLines(spans);
    counts[kLines] += lines.touched;
    counts[kLinesNeeded] += lines.needed;
    counts[kSectors] += lines.sectors;
    counts[kUncoalesced] += lines.uncoalesced();
  }
  if (direction != Direction::kAtomic) return;
  counts[kQueued] += longestQueue(spans);
  if (tally.operations.size() >= kMaxAddresses) return;
  for (const Span& span : spans) tally.operations[span.address]++;
  tally.allOperations += spans.size();
}

}  // namespace zescope::mix
