#pragma once

// A command signals only one event, so the program's own events are made to hold timestamps.

#include <atomic>
#include <cstring>

#include "tracer/newer_api.h"
#include "tracer/process.h"

namespace zescope::tracer {

// Each points `desc` at a copy that asks for timestamps, and says whether the events will have them. Events that are
// shared between processes cannot, unless the program asked for it.
inline bool addTimestamps(const ze_event_pool_desc_t*& desc) {
  thread_local ze_event_pool_desc_t copy;
  if (!desc) return false;
  const bool hasThem = desc->flags & (ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP | newer::kMappedTimestampPool);
  if (desc->flags & ZE_EVENT_POOL_FLAG_IPC) return hasThem;
  copy = *desc;
  copy.flags |= ZE_EVENT_POOL_FLAG_HOST_VISIBLE | (hasThem ? 0 : ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
  desc = &copy;
  return true;
}

inline bool addTimestamps(const newer::CounterEventDesc*& desc) {
  using Desc = newer::CounterEventDesc;
  thread_local Desc copy;
  if (!desc) return false;
  const bool hasThem = desc->flags & (Desc::kDeviceTimestamp | Desc::kHostTimestamp);
  // An extension puts the event in the program's own memory.
  if ((desc->flags & Desc::kIpc) || desc->pNext) return hasThem;
  copy = *desc;
  copy.flags |= Desc::kHostVisible | (hasThem ? 0 : Desc::kDeviceTimestamp);
  desc = &copy;
  return true;
}

// Intel's driver also makes counter-based events through a function pointer, which the tracing layer never sees.
inline void wrapExtension(const char* name, void*& function) {
  static std::atomic<newer::CreateCounterEvent*> create = nullptr;
  if (!function || std::strcmp(name, "zexCounterBasedEventCreate2") != 0) return;
  if (!create) create = reinterpret_cast<newer::CreateCounterEvent*>(function);
  // There is one wrapper, so a second driver's events stay as they are.
  if (reinterpret_cast<void*>(create.load()) != function) return;
  newer::CreateCounterEvent* wrapper = [](auto context, auto device, auto desc, auto event) {
    const bool timed = addTimestamps(desc);
    const ze_result_t result = create.load()(context, device, desc, event);
    if (timed && result == ZE_RESULT_SUCCESS) withTracer([&](Tracer& tracer) { tracer.addEvent(*event, nullptr); });
    return result;
  };
  function = reinterpret_cast<void*>(wrapper);
}

}  // namespace zescope::tracer
