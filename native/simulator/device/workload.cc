#include "simulator/device/workload.h"

#include <cmath>

#include "common/raw_clock.h"
#include "simulator/device/noise.h"

namespace zescope::sim {
namespace {

constexpr uint64_t kMs = 1'000'000;
constexpr uint32_t kPowerCap = 1 << 0;
constexpr uint32_t kThermalLimit = 1 << 3;

// clang-format off
//                             busy  active stall occup. alu   matrix cache read  write copy  threads groups
constexpr Levels kResting   = {0.01, 0.002, 0.003, 0.004, 0.001, 0,    0.001, 0.002, 0.001, 0,    1e-5,  1e-6};
constexpr Levels kComputing = {1,    0.78,  0.14,  0.91,  0.70,  0,    0.35,  0.16,  0.05,  0,    0.012, 0.0008};
constexpr Levels kStreaming = {1,    0.21,  0.71,  0.95,  0.14,  0,    0.80,  0.58,  0.27,  0,    0.045, 0.0028};
constexpr Levels kUploading = {0.55, 0.02,  0.03,  0.04,  0.01,  0,    0.05,  0.02,  0.06,  0.92, 3e-4,  2e-5};
constexpr Levels kTraining  = {1,    0.86,  0.09,  0.88,  0.42,  0.82, 0.60,  0.34,  0.12,  0.08, 0.006, 0.0004};
constexpr Levels kKernel    = {1,    0.66,  0.27,  0.94,  0.58,  0,    0.48,  0.30,  0.11,  0,    0,     0};
// clang-format on

struct Phase {
  uint64_t lengthNs;
  const Levels& levels;
  uint64_t burstNs = 0;  // when set, it rests for every other stretch of this length
};

constexpr Phase kCycle[] = {{5000 * kMs, kComputing}, {4000 * kMs, kStreaming}, {3000 * kMs, kResting},
                            {2000 * kMs, kUploading}, {7000 * kMs, kTraining},  {5000 * kMs, kComputing, 250 * kMs},
                            {4000 * kMs, kResting}};
constexpr uint64_t kCycleNs = 30'000 * kMs;
constexpr uint64_t kRampNs = 120 * kMs;

double share(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

Levels blend(Levels from, const Levels& to, double part) {
  for (int signal = 0; signal < kSignalCount; signal++) from[signal] += (to[signal] - from[signal]) * part;
  return from;
}

Levels phaseLevels(uint64_t ns) {
  ns %= kCycleNs;
  const Phase* phase = kCycle;
  const Levels* before = &kResting;
  for (; ns >= phase->lengthNs; phase++) {
    ns -= phase->lengthNs;
    before = &phase->levels;
  }
  if (phase->burstNs && ns / phase->burstNs % 2) return kResting;
  return blend(*before, phase->levels, std::min(1.0, share(ns, kRampNs)));
}

// Power above idle at the highest clock, as a share of what the limit allows.
double load(const Levels& levels) {
  return 0.1 * levels[kBusy] + 0.65 * levels[kActive] + 0.5 * levels[kMatrix] + 0.45 * (levels[kRead] + levels[kWrite]);
}

bool hasCommandList(const Process& process) {
  return process.handles[static_cast<int>(Kind::kList)] > 0;
}

bool aProgramIsRunning() {
  if (std::ranges::any_of(state().processes, hasCommandList)) reapTheDead();
  return std::ranges::any_of(state().processes, hasCommandList);
}

}  // namespace

Workload::Workload(int card, int tile, uint64_t sinceNs) : seed_(card * kMaxTiles + tile + 1) {
  const Lock lock;
  // Each card is at another point of the cycle.
  originNs_ = state().createdNs - kRampNs - card * 4000 * kMs;
  conditions_ = conditions();
  // The imagined work gives way to real work, whose launches then stand out and are not throttled by it.
  if (conditions_.workload == kPhases && aProgramIsRunning()) conditions_.workload = kIdle;
  tile_ = state().cards[card].tiles[tile];
  auto& launches = state().launches;
  for (uint64_t number = launches.first(); number < launches.added; number++) {
    const Launch& launch = launches[number];
    const bool here = launch.card == card && (launch.tile == tile || launch.tile == kWholeCard);
    if (here && (!launch.endNs || launch.endNs > sinceNs)) launches_.push_back(launch);
  }
}

Levels Workload::background(uint64_t ns) const {
  const auto choice = conditions_.workload;
  Levels levels = choice == kSteady ? kComputing : choice == kIdle ? kResting : phaseLevels(ns - originNs_);
  if (conditions_.noiseless) return levels;
  const double drift =
      0.03 * wander(seed_, ns - originNs_, 400 * kMs) + 0.015 * wander(seed_, ns - originNs_, 23 * kMs);
  // The second tile of a card gets a little less of the work.
  const double scale = (seed_ % kMaxTiles ? 0.98 : 0.93) + drift;
  for (int signal = kActive; signal < kSignalCount; signal++) levels[signal] *= signal == kStall ? 1 - drift : scale;
  return levels;
}

Activity Workload::clocked(Levels levels, uint64_t ns) const {
  const Model& gpu = model();
  const double wanted = gpu.efficientMhz + (gpu.maxMhz - gpu.efficientMhz) * std::min(1.0, levels[kBusy] * 1.2);
  Activity activity{.requestedMhz = std::clamp(wanted, std::min(tile_.minMhz, tile_.maxMhz), tile_.maxMhz)};
  double mhz = activity.requestedMhz;
  if (const double affordable = gpu.maxMhz / std::sqrt(load(levels)); affordable < mhz) {
    mhz = affordable;
    activity.throttleReasons |= kPowerCap;
  }
  for (const Episode& episode : tile_.episodes.items) {
    if (ns < episode.startNs || ns >= episode.endNs) continue;
    mhz = std::min(mhz, episode.mhz);
    activity.throttleReasons |= episode.reasons;
  }
  const auto onStep = [&](double value) { return std::floor(value / gpu.stepMhz + 1e-6) * gpu.stepMhz; };
  activity.requestedMhz = onStep(activity.requestedMhz);
  activity.mhz = onStep(mhz);
  const double speed = activity.mhz / gpu.maxMhz;
  activity.watts = gpu.idleWatts + (gpu.limitWatts - gpu.idleWatts) * load(levels) * speed * speed;
  for (int signal = kAlu; signal < kSignalCount; signal++) levels[signal] *= signal == kCopy ? 1 : speed;
  activity.levels = levels;
  return activity;
}

Activity Workload::running(const Launch& launch) const {
  Activity activity = clocked(launch.copy ? kUploading : kKernel, launch.startNs);
  // How fast it dispatches is known only once it has ended.
  const int tiles = launch.tile == kWholeCard ? model().tiles : 1;
  const uint64_t lengthNs = launch.endNs > launch.startNs ? (launch.endNs - launch.startNs) * tiles : UINT64_MAX;
  activity.levels[kThreads] = share(launch.threads, lengthNs);
  activity.levels[kGroups] = share(launch.groups(), lengthNs);
  return activity;
}

Activity Workload::during(uint64_t fromNs, uint64_t toNs) {
  if (toNs >= cachedUntilNs_) {
    cached_ = clocked(background(toNs), toNs);
    cachedUntilNs_ = toNs + kMs / 5;
  }
  Activity activity = cached_;
  for (size_t index = finishedLaunches_; index < launches_.size() && launches_[index].startNs < toNs; index++) {
    const Launch& launch = launches_[index];
    const uint64_t startNs = std::max(fromNs, launch.startNs);
    const uint64_t endNs = launch.endNs ? std::min(toNs, launch.endNs) : toNs;
    if (endNs <= startNs) {
      if (index == finishedLaunches_) finishedLaunches_++;
      continue;
    }
    const Activity own = running(launch);
    const double part = share(endNs - startNs, toNs - fromNs);
    activity.levels = blend(activity.levels, own.levels, part);
    activity.mhz += (own.mhz - activity.mhz) * part;
    activity.watts += (own.watts - activity.watts) * part;
    activity.requestedMhz = std::max(activity.requestedMhz, own.requestedMhz);
  }
  return activity;
}

namespace {

void integrate(Physics& physics, const Activity& activity, double ns, double ambientCelsius) {
  const Levels& levels = activity.levels;
  const bool overheated = activity.throttleReasons & kThermalLimit;
  const double settlesAt = overheated ? kThrottleCelsius : ambientCelsius + 46 * activity.watts / model().limitWatts;
  const double timeConstantNs = overheated ? 1e8 : 4e9;
  physics.celsius += (settlesAt - physics.celsius) * -std::expm1(-ns / timeConstantNs);
  physics.microjoules += activity.watts * ns / 1000;
  physics.activeUs[kComputeEngine] += std::max(0.0, levels[kBusy] - levels[kCopy] / 2) * ns / 1000;
  physics.activeUs[kCopyEngine] += levels[kCopy] * ns / 1000;
  physics.throttledUs += activity.throttleReasons ? ns / 1000 : 0;
  physics.bytesRead += levels[kRead] * model().memoryBytesPerNs * ns;
  physics.bytesWritten += levels[kWrite] * model().memoryBytesPerNs * ns;
  physics.pciBytes += (levels[kCopy] * 11 + levels[kBusy] * 0.05) * ns;
}

}  // namespace

Activity advancePhysics(int card, int tile) {
  constexpr uint64_t kMaxSteps = 2000;
  Physics& physics = state().cards[card].tiles[tile].physics;
  const uint64_t nowNs = std::max(rawClockNs(), physics.untilNs + 1);
  const uint64_t stepNs = std::max(5 * kMs, (nowNs - physics.untilNs) / kMaxSteps);
  Workload workload(card, tile, physics.untilNs);
  while (physics.untilNs < nowNs) {
    const uint64_t toNs = std::min(nowNs, physics.untilNs + stepNs);
    const auto lengthNs = static_cast<double>(toNs - physics.untilNs);
    integrate(physics, workload.during(physics.untilNs, toNs), lengthNs, 34 + 2 * card + tile);
    physics.untilNs = toNs;
  }
  return workload.during(nowNs - 1, nowNs);
}

}  // namespace zescope::sim
