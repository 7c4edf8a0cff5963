#pragma once

// The layout of the file that all processes of one simulated machine map. All zeros is a valid value of every part.
// Times are CLOCK_MONOTONIC_RAW. A kernel that runs on the CPU can write here, so the driver takes no index from it.

#include <cstdint>

namespace zescope::sim {

constexpr uint32_t kStateVersion = 1;
constexpr int kMaxCards = 6;
constexpr int kMaxTiles = 2;
constexpr int kWholeCard = -1;
constexpr int kMaxGroupMetrics = 256;

// server/devices/simulator/testing/types.ts says what each one does.
// clang-format off
#define SIM_CONDITIONS(X) \
  X(noGpu) X(renderNodeDenied) X(oldDriver) X(xe2) X(driverPerCard) X(metricsLibrariesMissing) \
  X(metricsLibraryOld) X(metricsDenied) X(otherProfiler) X(fixedBufferSize) X(maxNotifyReports) \
  X(stallDataDropped) X(queryReportsLost) X(kernelTimestampBits) X(workload) X(noiseless) X(sensorsDenied) \
  X(sentinels) X(noTrafficCounters) X(bandwidthCounterBits) X(engineTimesInTicks) X(energyFrozen) \
  X(processArrivals) X(root) X(frequencyDenied) X(frequencyHalfWritten) X(noDefaultFrequencies)
// clang-format on

enum WorkloadChoice { kPhases, kSteady, kIdle };

struct Conditions {
#define SIM_MEMBER(name) uint32_t name;
  SIM_CONDITIONS(SIM_MEMBER)
#undef SIM_MEMBER
};

// Keeps the latest N of everything that was added.
template <typename Item, uint64_t N>
struct Ring {
  uint64_t added;
  Item items[N];

  Item& add() { return items[added++ % N] = Item{}; }
  uint64_t first() const { return added > N ? added - N : 0; }
  Item& operator[](uint64_t number) { return items[number % N]; }
};

enum class FaultAction : uint32_t { kNone, kFail, kDelay, kHang, kCrash, kExit };

struct Fault {
  FaultAction action;
  uint32_t value;  // a result, or milliseconds
  int64_t after;
  int64_t times;  // negative for no end
  int card;       // negative for any
};

struct Call {
  char name[64];
  uint64_t count;
  Fault fault;
};

enum class Kind {
  kContext,
  kStreamer,
  kQueryPool,
  kQuery,
  kQueue,
  kList,
  kFence,
  kEventPool,
  kEvent,
  kModule,
  kBuildLog,
  kKernel,
  kMemory,
  kImage,
  kSampler,
  kPermanent
};
constexpr const char* kKindNames[] = {"context",  "streamer", "queryPool", "query", "queue",
                                      "list",     "fence",    "eventPool", "event", "module",
                                      "buildLog", "kernel",   "memory",    "image", "sampler"};
constexpr int kCountedKinds = static_cast<int>(Kind::kPermanent);

// A process' place in State::processes, plus one. 0 is nobody.
using Owner = uint32_t;

struct Process {
  uint32_t pid;  // 0 for a free place
  uint64_t pidNamespace;
  int32_t handles[kCountedKinds];
  uint64_t memoryBytes[kMaxCards];
};

struct Episode {
  uint64_t startNs;
  uint64_t endNs;
  uint32_t reasons;
  double mhz;
};

enum Source { kOa, kEuStall, kSourceCount };
enum Engine { kComputeEngine, kCopyEngine, kMediaEngine, kEngineCount };
constexpr int kRasCategories = 7;

// What the sensors have integrated, up to `untilNs`.
struct Physics {
  uint64_t untilNs;
  double celsius;
  double microjoules;
  double activeUs[kEngineCount];
  double throttledUs;
  double bytesRead;
  double bytesWritten;
  double pciBytes;
};

// What a test has asked of the open streamer.
struct StreamScript {
  uint32_t dropReports;
  bool dropSilently;
  bool spike;
};

struct Tile {
  Owner streamerOwner[kSourceCount];
  Owner queryOwner;
  uint32_t queryPools;
  StreamScript script;
  double minMhz;
  double maxMhz;
  double heldCelsius;
  Ring<Episode, 32> episodes;
  Physics physics;
  uint64_t rasErrors[2][kRasCategories];
};

// A line from host time to GPU ticks, which never wrap here.
struct Clock {
  uint64_t anchorNs;
  uint64_t anchorTicks;
  double ticksPerNs;

  uint64_t ticksAt(uint64_t hostNs) const {
    return anchorTicks +
           static_cast<int64_t>(static_cast<double>(static_cast<int64_t>(hostNs - anchorNs)) * ticksPerNs);
  }
  uint64_t hostNsAt(uint64_t ticks) const {
    return anchorNs + static_cast<int64_t>(static_cast<double>(static_cast<int64_t>(ticks - anchorTicks)) / ticksPerNs);
  }
  // Jumps forward to `inNs` before the low `bits` wrap.
  void approachWrap(uint64_t nowNs, int bits, uint64_t inNs) {
    const auto left = static_cast<uint64_t>(static_cast<double>(inNs) * ticksPerNs);
    const uint64_t wrap = bits >= 64 ? 0 : (((ticksAt(nowNs) + left) >> bits) + 1) << bits;
    *this = {nowNs, wrap - left, ticksPerNs};
  }
};

struct Card {
  Clock clock;
  int wrapBitsAtStart;
  uint64_t wrapAfterNs;
  uint32_t resets;
  bool lost;
  bool wedged;
  Tile tiles[kMaxTiles];
};

struct MetricTotal {
  char name[96];
  bool additive;
  uint64_t sum;
  uint64_t inGaps;
  double timeWeighted;
};

// What one streamer or query pool gave out on one tile.
struct Ledger {
  uint64_t number;  // in order of opening, from 1
  Owner owner;      // 0 once closed
  int card;
  int tile;
  bool query;
  char group[96];
  uint64_t periodNs;
  uint64_t reports;
  uint64_t droppedReports;
  uint64_t overflows;
  uint64_t wraps;
  uint64_t firstNs;
  uint64_t lastNs;
  uint64_t gpuTimeNs;
  uint32_t metricCount;
  MetricTotal metrics[kMaxGroupMetrics];
};

struct SensorLog {
  char name[32];
  int card;
  int tile;
  double last;
  double min;
  double max;
  uint64_t reads;
};

struct Launch {
  Owner owner;
  uint32_t pid;
  int card;
  int tile;
  bool copy;
  char name[128];
  uint32_t groupCount[3];
  uint32_t groupSize[3];
  uint64_t threads;
  uint64_t bytes;
  uint64_t startNs;
  uint64_t endNs;  // 0 while it runs
  uint64_t ticks;

  uint64_t groups() const { return uint64_t{groupCount[0]} * groupCount[1] * groupCount[2]; }
};

struct Violation {
  char text[200];
};

// Says whether a file's contents are those of this build, this model and this boot.
struct Identity {
  uint32_t version;
  uint32_t size;
  char model[8];
  char bootId[40];

  bool operator==(const Identity&) const = default;
};

struct State {
  Identity identity;
  uint64_t createdNs;
  Conditions conditions;
  Card cards[kMaxCards];
  Process processes[128];
  Call calls[320];
  SensorLog sensors[192];
  Ring<Violation, 64> violations;
  uint64_t ledgersOpened;
  Ledger ledgers[64];
  Ring<Launch, 4096> launches;
};

}  // namespace zescope::sim
