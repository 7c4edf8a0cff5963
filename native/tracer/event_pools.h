#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "tracer/newer_api.h"

namespace zescope::tracer {

using Timestamps = std::optional<ze_kernel_timestamp_result_t>;

// Makes, reads and resets the tracer's events for one device in one context. It has a lock of its own, so that the
// tracer's thread can do that work while the program's threads go on launching.
class EventPools {
 public:
  EventPools(ze_context_handle_t context, ze_device_handle_t device) : context_(context), device_(device) {}

  // Unsignalled, and able to hold timestamps.
  EventHandle make();
  // False if any of them could not be.
  bool reset(std::span<const EventHandle> events);
  // Nothing until it is signalled.
  Timestamps timestampsOf(EventHandle event);
  // The same for each in turn, until `misses` of them were not signalled.
  void read(std::span<const EventHandle> events, std::span<Timestamps> results, int misses);
  // Once this returns, no thread is in the driver through these calls, and they fail.
  void stop();
  void destroyAll();

 private:
  const ze_context_handle_t context_;
  ze_device_handle_t device_;
  std::mutex mutex_;
  bool stopped_ = false;
  std::vector<ze_event_pool_handle_t> pools_;
  std::vector<EventHandle> events_;
  uint32_t poolSize_ = 0, poolUsed_ = 0;
};

}  // namespace zescope::tracer
