#pragma once

#include <algorithm>
#include <cstdint>

namespace zescope::opencl_tracer {

// One command, as the host and its device saw it.
struct Sighting {
  // On the host's clock: the call that enqueued it, and a moment at which it had ended.
  uint64_t callStartNs, callEndNs, seenNs;
  // On the device's.
  uint64_t queuedNs, startNs, endNs;
};

// Puts a device's times on the host's clock. NVIDIA's driver has no call that reads both clocks, but every driver
// stamps a command as queued during the call that enqueues it, so each command bounds their offset. The offset moves
// only when a bound forces it to, which follows drift and otherwise leaves the gaps between commands exact.
class DeviceClock {
 public:
  // False if the device says that more time passed than the host saw, beyond any drift.
  static bool isPossible(const Sighting& it) {
    const int64_t onHostNs = it.seenNs - it.callStartNs, onDeviceNs = it.endNs - it.queuedNs;
    return onDeviceNs > -kSlackNs && onDeviceNs < onHostNs + onHostNs / 1000 + kSlackNs;
  }

  void learn(const Sighting& it) {
    if (!isPossible(it)) return;
    offsetNs_ = std::max(offsetNs_, difference(it.callStartNs, it.queuedNs));
    offsetNs_ = std::min({offsetNs_, difference(it.callEndNs, it.queuedNs), difference(it.seenNs, it.endNs)});
  }

  uint64_t startOf(const Sighting& it) const {
    const uint64_t latestNs = it.seenNs - std::min(it.endNs - it.startNs, it.seenNs);
    return std::max(isPossible(it) ? std::min(it.startNs + offsetNs_, latestNs) : latestNs, it.callStartNs);
  }

 private:
  static constexpr int64_t kSlackNs = 1'000'000;

  static int64_t difference(uint64_t hostNs, uint64_t deviceNs) { return static_cast<int64_t>(hostNs - deviceNs); }

  int64_t offsetNs_ = INT64_MIN;
};

}  // namespace zescope::opencl_tracer
