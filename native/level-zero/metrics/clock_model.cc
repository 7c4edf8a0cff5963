#include "level-zero/metrics/clock_model.h"

#include <algorithm>
#include <cmath>

namespace zescope::metrics {
namespace {

using Wide = unsigned __int128;

constexpr uint64_t kSecondNs = 1'000'000'000;
// A wrap further off than this never comes, and sums of times stay within 64 bits.
constexpr int64_t kMaxWrapNs = int64_t{1} << 62;
constexpr size_t kReadingsKept = 64;
// A reading this far from the line means that the GPU's clock stopped or was reset, as across a suspend.
constexpr int64_t kJumpNs = 20'000'000;
// Over less time than this, the readings' jitter would outweigh the drift.
constexpr int64_t kMinFitNs = 200'000'000;

}  // namespace

int64_t ticksToNs(uint64_t ticks, uint64_t ticksPerSecond, uint64_t validBits) {
  const Wide valid = ticks & ((Wide{1} << validBits) - 1);
  return static_cast<int64_t>(valid * kSecondNs / ticksPerSecond % kMaxWrapNs);
}

int64_t wrapPeriodNs(uint64_t ticksPerSecond, uint64_t validBits) {
  return static_cast<int64_t>(std::min<Wide>((Wide{1} << validBits) * kSecondNs / ticksPerSecond, kMaxWrapNs));
}

void ClockModel::observe(int64_t hostNs, int64_t wrappedNs) {
  const int64_t gpuNs = empty() ? wrappedNs % wrapNs_ : unwrapNear(wrappedNs, toGpu(hostNs));
  if (!empty() && std::abs(toHost(gpuNs) - hostNs) > kJumpNs) readings_.clear();
  readings_.push_back({hostNs, gpuNs});
  if (readings_.size() > kReadingsKept) readings_.pop_front();
  fit();
}

int64_t ClockModel::unwrapNear(int64_t wrappedNs, int64_t nearNs) const {
  int64_t ahead = (wrappedNs % wrapNs_ - nearNs % wrapNs_) % wrapNs_;
  if (ahead < 0) ahead += wrapNs_;
  return nearNs + (ahead > wrapNs_ / 2 ? ahead - wrapNs_ : ahead);
}

int64_t ClockModel::unwrapBefore(int64_t wrappedNs, int64_t hostNs) const {
  // An eighth of a turn allows for error in the line.
  return unwrapNear(wrappedNs, toGpu(hostNs) + wrapNs_ / 8 - wrapNs_ / 2);
}

int64_t ClockModel::toHost(int64_t gpuNs) const {
  const int64_t elapsed = gpuNs - origin_.gpuNs;
  return origin_.hostNs + elapsed + std::llround(static_cast<double>(elapsed) * drift_);
}

int64_t ClockModel::toGpu(int64_t hostNs) const {
  const int64_t elapsed = hostNs - origin_.hostNs;
  return origin_.gpuNs + elapsed - std::llround(static_cast<double>(elapsed) * drift_ / (1 + drift_));
}

// Least squares on the clocks' difference, relative to the newest reading so that doubles keep every nanosecond.
void ClockModel::fit() {
  const Reading newest = readings_.back();
  const auto count = static_cast<double>(readings_.size());
  double x = 0, y = 0, xx = 0, xy = 0;
  for (const auto& [hostNs, gpuNs] : readings_) {
    const auto elapsed = static_cast<double>(gpuNs - newest.gpuNs);
    const double difference = static_cast<double>(hostNs - newest.hostNs) - elapsed;
    x += elapsed;
    y += difference;
    xx += elapsed * elapsed;
    xy += elapsed * difference;
  }
  if (newest.gpuNs - readings_.front().gpuNs >= kMinFitNs) drift_ = (count * xy - x * y) / (count * xx - x * x);
  origin_ = {newest.hostNs + std::llround((y - drift_ * x) / count), newest.gpuNs};
}

}  // namespace zescope::metrics
