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
  void learn(const Sighting& it) {
    offsetNs_ = std::max(offsetNs_, difference(it.callStartNs, it.queuedNs));
    offsetNs_ = std::min({offsetNs_, difference(it.callEndNs, it.queuedNs), difference(it.seenNs, it.endNs)});
  }

  uint64_t startOf(const Sighting& it) const { return std::max(it.startNs + offsetNs_, it.callStartNs); }

 private:
  static int64_t difference(uint64_t hostNs, uint64_t deviceNs) { return static_cast<int64_t>(hostNs - deviceNs); }

  int64_t offsetNs_ = INT64_MIN;
};

}  // namespace zescope::opencl_tracer
