#pragma once

#include <unordered_map>

#include "trace-log/log.h"

namespace zescope::tracer {

// Logs how much memory a process holds on each device.
class Allocations {
 public:
  explicit Allocations(Log& log) : log_(log) {}

  // `key` is the allocation's address or handle, and `owner` the context that takes it along when it goes.
  void add(const void* key, uint32_t device, uint64_t bytes, const void* owner = nullptr) {
    remove(key);
    held_[key] = {device, bytes, owner};
    log_.memoryInUse(device, inUse_[device] += bytes);
  }

  // Gives its size, or 0 if it is not known.
  uint64_t remove(const void* key) {
    const auto entry = held_.extract(key);
    if (!entry) return 0;
    release(entry.mapped());
    return entry.mapped().bytes;
  }

  void removeAllOf(const void* owner) {
    std::erase_if(held_, [&](const auto& entry) {
      if (entry.second.owner == owner) release(entry.second);
      return entry.second.owner == owner;
    });
  }

 private:
  struct Allocation {
    uint32_t device;
    uint64_t bytes;
    const void* owner;
  };

  void release(const Allocation& it) { log_.memoryInUse(it.device, inUse_[it.device] -= it.bytes); }

  Log& log_;
  std::unordered_map<const void*, Allocation> held_;
  std::unordered_map<uint32_t, uint64_t> inUse_;
};

}  // namespace zescope::tracer
