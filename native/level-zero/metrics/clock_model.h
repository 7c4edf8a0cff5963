#pragma once

#include <cstdint>
#include <deque>

namespace zescope::metrics {

// Ticks as nanoseconds, of which only `validBits` bits count.
int64_t ticksToNs(uint64_t ticks, uint64_t ticksPerSecond, uint64_t validBits);

// After how long such a counter returns to zero. It is not a power of two.
int64_t wrapPeriodNs(uint64_t ticksPerSecond, uint64_t validBits);

// Maps a GPU clock that wraps and drifts to the host's, by a line fitted through recent readings of both.
class ClockModel {
 public:
  explicit ClockModel(int64_t wrapNs) : wrapNs_(wrapNs) {}

  bool empty() const { return readings_.empty(); }
  void observe(int64_t hostNs, int64_t wrappedNs);

  // The GPU time with that remainder which is nearest to `nearNs`.
  int64_t unwrapNear(int64_t wrappedNs, int64_t nearNs) const;
  // The GPU time with that remainder which came most recently before `hostNs`.
  int64_t unwrapBefore(int64_t wrappedNs, int64_t hostNs) const;

  int64_t toHost(int64_t gpuNs) const;
  int64_t toGpu(int64_t hostNs) const;

 private:
  struct Reading {
    int64_t hostNs;
    int64_t gpuNs;
  };

  void fit();

  int64_t wrapNs_;
  std::deque<Reading> readings_;
  Reading origin_{};
  // How much further the host's clock goes in one nanosecond of the GPU's.
  double drift_ = 0;
};

}  // namespace zescope::metrics
