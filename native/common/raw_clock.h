#pragma once

#include <time.h>

#include <cstdint>

namespace zescope {

// CLOCK_MONOTONIC_RAW is the clock that Intel's driver pairs with GPU time, so every process stamps it.
inline uint64_t rawClockNs() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_RAW, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(now.tv_nsec);
}

}  // namespace zescope
