#pragma once

// Engine use from /proc/PID/fdinfo, as the kernel's Documentation/gpu/drm-usage-stats.rst describes it.

#include <chrono>
#include <map>

#include "level-zero/sysman/linux/gpu.h"
#include "polling/engines.h"

namespace zescope::kernel {

// One open file of a GPU, however many descriptors share it.
struct Client {
  struct Counter {
    uint64_t busy = 0;
    // The time in the units of `busy`.
    uint64_t clock = 0;
    uint32_t engines = 1;
  };
  std::string id;
  std::map<polling::EngineClass, Counter> counters;
};

// Empty unless the text is that of a client of the GPU at `address`. i915 counts nanoseconds and gives no clock.
std::optional<Client> parseClient(const std::string& fdinfo, const std::string& address, uint64_t nowNs);

// The classes of engine that the kernel accounts for, learnt by opening the GPU. Empty for xe before Linux 6.11.
std::map<polling::EngineClass, uint32_t> accountedEngines(const Gpu& gpu);

// Adds up the engine use of the processes that this one may inspect: the same user's, or all for root.
class ClientUse {
 public:
  explicit ClientUse(Gpu gpu) : gpu_(std::move(gpu)) {}

  // For each class, how many of its engines were busy on average since the last call. Empty at the first call.
  std::optional<polling::BusyEngines> next(uint64_t nowNs);

 private:
  struct Process {
    uint64_t foundNs;
    std::vector<Path> files;
  };

  void findFiles(uint64_t nowNs);

  Gpu gpu_;
  std::map<Path, Process> processes_;
  std::optional<uint64_t> searchedAllNs_;
  std::optional<std::map<std::string, Client>> clients_;
};

}  // namespace zescope::kernel
