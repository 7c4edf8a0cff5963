#pragma once

// Before Xe2 a kernel's timestamps have 32 bits, and wrap every few minutes. They cannot tell a launch that ran for
// whole turns more from one that waited that long to start. What else happened at each possible start can.

#include <algorithm>
#include <cstdint>
#include <optional>

namespace zescope::tracer {

// The moments, on the host's clock, at which a launch may have become free to start.
struct StartCauses {
  uint64_t submittedNs;
  // When the launch before it on its queue ended.
  uint64_t queueFreeNs;
  // When any other launch last ended, or the host last signalled an event.
  uint64_t lastSignalNs;
};

// How many turns earlier than `latestStartNs` the launch started. Nothing if no cause explains any start.
inline std::optional<int64_t> turnsMissed(int64_t latestStartNs, int64_t wrapNs, const StartCauses& causes) {
  const int64_t nearNs = std::min<int64_t>(250'000'000, wrapNs / 4);
  // The two clocks may seem to disagree by a little.
  const int64_t earliestNs = static_cast<int64_t>(causes.submittedNs) - nearNs / 16;
  if (latestStartNs - earliestNs < wrapNs) return 0;
  for (int64_t turns = 0, startNs = latestStartNs; startNs >= earliestNs; turns++, startNs -= wrapNs) {
    for (const uint64_t causeNs : {causes.submittedNs, causes.queueFreeNs, causes.lastSignalNs}) {
      if (std::abs(startNs - static_cast<int64_t>(causeNs)) < nearNs) return turns;
    }
  }
  return std::nullopt;
}

}  // namespace zescope::tracer
