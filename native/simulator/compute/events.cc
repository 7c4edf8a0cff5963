#include "simulator/compute/events.h"

#include <level_zero/ze_ddi.h>

#include <condition_variable>
#include <mutex>

namespace zescope::sim {
namespace {

std::mutex mutex;
// Never destroyed, since that would wait for the idle queues' threads.
auto& changed = *new std::condition_variable;

struct EventPool : Object {
  explicit EventPool(const ze_event_pool_desc_t& desc) : Object(Kind::kEventPool), desc(desc) {}
  const ze_event_pool_desc_t desc;
};

void zeEventPoolCreate(ze_context_handle_t context, const ze_event_pool_desc_t* desc, uint32_t count,
                       ze_device_handle_t* devices, ze_event_pool_handle_t* out) {
  for (uint32_t index = 0; index < count; index++) get<Device>(devices[index]);
  if (typed(desc, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC).count == 0)
    reject("the pool is empty", ZE_RESULT_ERROR_INVALID_SIZE);
  give(out, *create<EventPool>(get<Context>(context), *desc));
}

void zeEventPoolDestroy(ze_event_pool_handle_t pool) {
  destroy<EventPool>(pool);
}

void zeEventCreate(ze_event_pool_handle_t handle, const ze_event_desc_t* desc, ze_event_handle_t* out) {
  const auto pool = get<EventPool>(handle);
  if (typed(desc, ZE_STRUCTURE_TYPE_EVENT_DESC).index >= pool->desc.count) reject("the index is past the pool's count");
  give(out, *create<Event>(pool, (pool->desc.flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP) != 0));
}

void zeEventDestroy(ze_event_handle_t event) {
  destroy<Event>(event);
}

void zeEventHostSignal(ze_event_handle_t event) {
  get<Event>(event)->set(true);
}

void zeEventHostReset(ze_event_handle_t event) {
  get<Event>(event)->set(false);
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t event, uint64_t timeoutNs) {
  return get<Event>(event)->wait(timeoutNs);
}

ze_result_t zeEventQueryStatus(ze_event_handle_t event) {
  return get<Event>(event)->wait(0);
}

ze_result_t zeEventQueryKernelTimestamp(ze_event_handle_t handle, ze_kernel_timestamp_result_t* out) {
  const auto event = get<Event>(handle);
  if (!event->timed) reject("the event's pool has no KERNEL_TIMESTAMP flag");
  const ze_result_t result = event->wait(0);
  if (result == ZE_RESULT_SUCCESS) *out = event->timestamps();
  return result;
}

}  // namespace

void change(const std::function<void()>& update) {
  const std::lock_guard guard(mutex);
  update();
  changed.notify_all();
}

ze_result_t await(uint64_t timeoutNs, const std::function<bool()>& done) {
  constexpr uint64_t kForEverNs = 1ULL << 60;
  std::unique_lock guard(mutex);
  if (timeoutNs == 0) return done() ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
  const std::chrono::nanoseconds timeout(std::min(timeoutNs, kForEverNs));
  return changed.wait_for(guard, timeout, done) ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

ze_result_t Signalled::wait(uint64_t timeoutNs) const {
  return await(timeoutNs, [&] { return isSet; });
}

void Event::signal(Span span) {
  change([&] {
    ticks = span;
    isSet = true;
  });
}

ze_kernel_timestamp_result_t Event::timestamps() const {
  // A context's own clock has another origin than the device's.
  constexpr uint64_t kContextOffset = 0x1234'5678;
  const auto wrapped = [&](uint64_t offset) {
    const uint32_t bits = kernelTimestampBits();
    return ze_kernel_timestamp_data_t{lowBits(ticks.start - offset, bits), lowBits(ticks.end - offset, bits)};
  };
  const std::lock_guard guard(mutex);
  return {wrapped(0), wrapped(kContextOffset)};
}

SIM_TABLE(zeGetEventPool, ze_event_pool_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeEventPoolCreate);
  table->pfnDestroy = SIM_ENTRY(zeEventPoolDestroy);
}

SIM_TABLE(zeGetEvent, ze_event_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeEventCreate);
  table->pfnDestroy = SIM_ENTRY(zeEventDestroy);
  table->pfnHostSignal = SIM_ENTRY(zeEventHostSignal);
  table->pfnHostReset = SIM_ENTRY(zeEventHostReset);
  table->pfnHostSynchronize = SIM_ENTRY(zeEventHostSynchronize);
  table->pfnQueryStatus = SIM_ENTRY(zeEventQueryStatus);
  table->pfnQueryKernelTimestamp = SIM_ENTRY(zeEventQueryKernelTimestamp);
}

}  // namespace zescope::sim
