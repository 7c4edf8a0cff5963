#pragma once

#include <array>
#include <vector>

#include "simulator/device/machine.h"

namespace zescope::sim {

// What counters and sensors follow. Each is a share of the tile's capacity, but for the last two, which are per ns.
enum Signal {
  kBusy,
  kActive,
  kStall,
  kOccupancy,
  kAlu,
  kMatrix,
  kCache,
  kRead,
  kWrite,
  kCopy,
  kThreads,
  kGroups,
  kSignalCount
};
using Levels = std::array<double, kSignalCount>;

struct Activity {
  Levels levels;
  double requestedMhz;
  double mhz;
  double watts;
  uint32_t throttleReasons;
};

// What a tile was doing from some moment on. It copies what it needs, so it is used without the lock.
class Workload {
 public:
  Workload(int card, int tile, uint64_t sinceNs);

  // The mean over a short interval. Intervals must come in order.
  Activity during(uint64_t fromNs, uint64_t toNs);

  // What a launch does to one of the tiles that it runs on.
  Activity running(const Launch& launch) const;

 private:
  Levels background(uint64_t ns) const;
  Activity clocked(Levels levels, uint64_t ns) const;

  uint64_t seed_;
  uint64_t originNs_;
  Conditions conditions_;
  Tile tile_;
  std::vector<Launch> launches_;
  size_t finishedLaunches_ = 0;
  Activity cached_{};
  uint64_t cachedUntilNs_ = 0;
};

// Brings a tile's temperature, energy and traffic up to now, and gives what it is doing. Needs the lock.
Activity advancePhysics(int card, int tile);

constexpr double kThrottleCelsius = 100;

}  // namespace zescope::sim
