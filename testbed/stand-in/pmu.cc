#include "pmu.h"

#include <linux/capability.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <ctime>
#include <map>
#include <mutex>
#include <vector>

#include "files.h"
#include "machine.h"

namespace stand_in::pmu {

namespace {

struct Group {
  uint64_t readFormat, openedNs;
  std::vector<uint64_t> configs;
};

struct State {
  std::mutex mutex;
  std::map<int, Group> groups;
};

/** Keeps the reads of other processes, signal handlers' among them, clear of the lock. */
std::atomic<bool> isInUse = false;

/** An event counts from its opening. */
uint64_t count(uint64_t config, uint64_t elapsedNs) {
  if (!isXe()) return elapsedNs * busyShare(config >> 12 & 0xff);
  constexpr uint64_t kActiveTicks = 2;
  const double share = (config & 0xfff) == kActiveTicks ? busyShare(config >> 20 & 0xff) : 1;
  return elapsedNs * share * kTicksPerSecond / 1e9;
}

}  // namespace

int open(const perf_event_attr& event, int cpu, int leader) {
  // The event is the machine's, not a process's, so perf_event_paranoid above 0 keeps it for CAP_PERFMON.
  if (!capable(CAP_PERFMON) && !hasFault("open-pmu")) return fail(EACCES);
  if (cpu < 0 || event.sample_period) return fail(EINVAL);
  const int fd = memfd_create("stand-in-pmu", MFD_CLOEXEC);
  if (fd < 0) return -1;
  auto& state = global<State>();
  const std::scoped_lock lock(state.mutex);
  state.groups[fd] = {event.read_format, nowNs(CLOCK_MONOTONIC_RAW), {event.config}};
  if (leader >= 0) state.groups[leader].configs.push_back(event.config);
  isInUse = true;
  return fd;
}

std::optional<std::string> read(int fd) {
  if (!isInUse || !pathOf(fd).starts_with("/memfd:stand-in-pmu")) return std::nullopt;
  auto& state = global<State>();
  std::unique_lock lock(state.mutex);
  const auto [format, openedNs, configs] = state.groups[fd];
  lock.unlock();

  const uint64_t elapsedNs = nowNs(CLOCK_MONOTONIC_RAW) - openedNs;
  const bool isGroup = format & PERF_FORMAT_GROUP;
  std::vector<uint64_t> words{isGroup ? configs.size() : count(configs.at(0), elapsedNs)};
  if (format & PERF_FORMAT_TOTAL_TIME_ENABLED) words.push_back(elapsedNs);
  if (isGroup) {
    for (const uint64_t config : configs) words.push_back(count(config, elapsedNs));
  }
  return std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]);
}

}  // namespace stand_in::pmu
