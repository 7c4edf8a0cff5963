#include "opencl-tracer/clock.h"

#include <doctest/doctest.h>

using namespace zescope::opencl_tracer;

namespace {

// A device that counts from 1970, as NVIDIA's do.
constexpr uint64_t kAheadNs = 1'790'000'000'000'000'000;

// A call of `callNs` that queues its command halfway. The command starts 10 µs after the call, and runs for 100.
Sighting commandAt(uint64_t hostNs, uint64_t callNs, double drift = 0) {
  const auto onDevice = [&](uint64_t ns) { return kAheadNs + ns + static_cast<int64_t>(ns * drift); };
  const uint64_t endNs = hostNs + callNs;
  return {hostNs,
          endNs,
          endNs + 500'000,
          onDevice(hostNs + callNs / 2),
          onDevice(endNs + 10'000),
          onDevice(endNs + 110'000)};
}

}  // namespace

TEST_CASE("a short call corrects the offset that a long one gave") {
  DeviceClock clock;
  const Sighting slow = commandAt(1'000'000, 8'000'000), quick = commandAt(10'000'000, 2'000);
  clock.learn(slow);
  clock.learn(quick);
  CHECK(clock.startOf(slow) == 9'010'000 - 1'000);
  CHECK(clock.startOf(quick) == 10'012'000 - 1'000);
}

TEST_CASE("a clock that drifts either way stays within half a call of the truth") {
  for (const double drift : {50e-6, -50e-6}) {
    DeviceClock clock;
    for (uint64_t ns = 1'000'000; ns < 60'000'000'000; ns += 100'000'000) {
      const Sighting it = commandAt(ns, 4'000, drift);
      clock.learn(it);
      CHECK(std::abs(static_cast<int64_t>(clock.startOf(it) - (ns + 14'000))) <= 2'002);
    }
  }
}

TEST_CASE("a command whose start is hours off ends where it was seen to, and moves no other") {
  DeviceClock clock;
  const Sighting sound = commandAt(1'000'000, 2'000);
  Sighting wild = commandAt(2'000'000, 2'000);
  wild.startNs += 3'579'000'000'000;
  wild.endNs += 3'579'000'000'000;
  clock.learn(sound);
  clock.learn(wild);
  CHECK(clock.startOf(sound) == 1'012'000 - 1'000);
  CHECK(clock.startOf(wild) == 2'502'000 - 100'000);
}
