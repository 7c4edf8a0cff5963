#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "tracer/newer_api.h"

namespace zescope::tracer {

// Makes, reads and resets the tracer's events for one device in one context. It has a lock of its own, so that the
// tracer's thread can do that work while the program's threads go on launching.
class EventPools {
 public:
  EventPools(ze_context_handle_t context, ze_device_handle_t device) : context_(context), device_(device) {}

  // Unsignalled, and able to hold timestamps.
  EventHandle make();
  bool reset(EventHandle event);
  // Nothing until it is signalled.
  std::optional<ze_kernel_timestamp_result_t> timestampsOf(EventHandle event);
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
