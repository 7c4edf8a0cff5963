#include "simulator/compute/events.h"

#include <level_zero/ze_ddi.h>

#include <condition_variable>
#include <mutex>

#include "simulator/driver/newer_api.h"

namespace zescope::sim {
namespace {

using newer::CounterEventDesc;

// How long Intel's driver holds up a query of an unfinished counter-based event that has timestamps.
constexpr uint64_t kQueryBlocksNs = 5'000'000'000;

std::mutex mutex;
// Never destroyed, since that would wait for the idle queues' threads.
auto& changed = *new std::condition_variable;

// An event that names no kind of list is for immediate ones.
uint32_t listsOf(const CounterEventDesc& desc) {
  return desc.flags & (CounterEventDesc::kImmediate | CounterEventDesc::kRegular) ?: CounterEventDesc::kImmediate;
}

struct EventPool : Object {
  explicit EventPool(const ze_event_pool_desc_t& desc)
      : Object(Kind::kEventPool), flags(desc.flags), count(desc.count) {
    const auto* counter = chained<CounterEventDesc>(desc.pNext, CounterEventDesc::kPoolStype);
    if (counter && !conditions().oldDriver) counterFlags = listsOf(*counter);
  }
  const ze_event_pool_flags_t flags;
  const uint32_t count;
  uint32_t counterFlags = 0;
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

void zeEventPoolGetContextHandle(ze_event_pool_handle_t pool, ze_context_handle_t* out) {
  give(out, *get<EventPool>(pool)->parent);
}

void zeEventPoolGetFlags(ze_event_pool_handle_t pool, ze_event_pool_flags_t* out) {
  *out = get<EventPool>(pool)->flags;
}

void zeEventCreate(ze_event_pool_handle_t handle, const ze_event_desc_t* desc, ze_event_handle_t* out) {
  const auto pool = get<EventPool>(handle);
  if (typed(desc, ZE_STRUCTURE_TYPE_EVENT_DESC).index >= pool->count) reject("the index is past the pool's count");
  const bool timed = pool->flags & (ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP | newer::kMappedTimestampPool);
  const auto event = create<Event>(pool, timed, pool->counterFlags);
  if (pool->flags & ZE_EVENT_POOL_FLAG_IPC) event->asPlain(true);
  give(out, *event);
}

void createCounterBased(ze_context_handle_t context, ze_device_handle_t device, const CounterEventDesc& desc,
                        ze_event_handle_t* out) {
  get<Device>(device);
  give(out, *create<Event>(get<Context>(context), (desc.flags & CounterEventDesc::kTimestamps) != 0, listsOf(desc)));
}

void zeEventCounterBasedCreate(ze_context_handle_t context, ze_device_handle_t device, const CounterEventDesc* desc,
                               ze_event_handle_t* out) {
  createCounterBased(context, device, typed(desc, CounterEventDesc::kStype), out);
}

void zexCounterBasedEventCreate2(ze_context_handle_t context, ze_device_handle_t device, const CounterEventDesc* desc,
                                 ze_event_handle_t* out) {
  createCounterBased(context, device, typed(desc, CounterEventDesc::kIntelStype), out);
}

void zexCounterBasedEventCreate(ze_context_handle_t context, ze_device_handle_t device, uint64_t* deviceCounter,
                                uint64_t* hostCounter, uint64_t, const ze_event_desc_t* desc, ze_event_handle_t* out) {
  typed(desc, ZE_STRUCTURE_TYPE_EVENT_DESC);
  failIf(deviceCounter && hostCounter, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  createCounterBased(context, device, {.flags = CounterEventDesc::kImmediate | CounterEventDesc::kRegular}, out);
}

void zeEventDestroy(ze_event_handle_t event) {
  destroy<Event>(event);
}

void zeEventGetEventPool(ze_event_handle_t event, ze_event_pool_handle_t* out) {
  const auto parent = get<Event>(event)->parent;
  *out = parent->kind == Kind::kEventPool ? static_cast<ze_event_pool_handle_t>(parent->handle) : nullptr;
}

void setFromHost(ze_event_handle_t handle, bool value) {
  const auto event = get<Event>(handle);
  if (event->counterFlags) reject("the event is counter-based", ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  event->asPlain(false)->set(value);
}

void zeEventHostSignal(ze_event_handle_t event) {
  setFromHost(event, true);
}

void zeEventHostReset(ze_event_handle_t event) {
  setFromHost(event, false);
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t event, uint64_t timeoutNs) {
  return get<Event>(event)->current()->wait(timeoutNs);
}

ze_result_t zeEventQueryStatus(ze_event_handle_t handle) {
  const auto event = get<Event>(handle);
  const auto signal = event->current();
  return signal->wait(event->timed && signal->ofKernel ? kQueryBlocksNs : 0);
}

ze_result_t zeEventQueryKernelTimestamp(ze_event_handle_t handle, ze_kernel_timestamp_result_t* out) {
  const auto event = get<Event>(handle);
  if (!event->timed) reject("the event's pool has no KERNEL_TIMESTAMP flag");
  const auto signal = event->current();
  const ze_result_t result = signal->wait(signal->counted ? kQueryBlocksNs : 0);
  if (result == ZE_RESULT_SUCCESS) *out = signal->timestamps();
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

ze_result_t Completion::wait(uint64_t timeoutNs) const {
  return await(timeoutNs, [&] { return isSet; });
}

ze_kernel_timestamp_result_t Completion::timestamps() const {
  // A context's own clock has another origin than the device's.
  constexpr uint64_t kContextOffset = 0x1234'5678;
  const auto wrapped = [&](uint64_t offset) {
    const uint32_t bits = kernelTimestampBits();
    return ze_kernel_timestamp_data_t{lowBits(ticks.start - offset, bits), lowBits(ticks.end - offset, bits)};
  };
  const std::lock_guard guard(mutex);
  return {wrapped(0), wrapped(kContextOffset)};
}

Event::Event(bool timed, uint32_t counterFlags) : Object(Kind::kEvent), timed(timed), counterFlags(counterFlags) {
  // With no command to wait for, a counter-based event is complete.
  plain_->isSet = counterFlags != 0;
}

std::shared_ptr<Completion> Event::current() const {
  const std::lock_guard guard(mutex);
  return current_;
}

std::shared_ptr<Completion> Event::toSignal(Ordering list, bool byKernel) {
  if (counterFlags) {
    if (!list.inOrder) reject("a counter-based event needs an in-order list");
    if (!(counterFlags & (list.immediate ? CounterEventDesc::kImmediate : CounterEventDesc::kRegular)))
      reject("the counter-based event is for the other kind of list");
  } else if (!list.inOrder || !list.immediate || !convertible_) {
    return asPlain(true);
  }
  const std::lock_guard guard(mutex);
  return current_ = std::make_shared<Completion>(
             Completion{.counted = true, .ofKernel = byKernel, .plain = counterFlags ? nullptr : plain_});
}

std::shared_ptr<Completion> Event::toAwait(Ordering list) {
  return counterFlags || list.immediate ? current() : plain_;
}

std::shared_ptr<Completion> Event::asPlain(bool forGood) {
  const std::lock_guard guard(mutex);
  if (forGood) convertible_ = false;
  return current_ = plain_;
}

SIM_TABLE(zeGetEventPool, ze_event_pool_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeEventPoolCreate);
  table->pfnDestroy = SIM_ENTRY(zeEventPoolDestroy);
  if (offers(version, 9)) setSlot(table, 6, SIM_ENTRY(zeEventPoolGetContextHandle));
  if (offers(version, 9)) setSlot(table, 7, SIM_ENTRY(zeEventPoolGetFlags));
}

SIM_TABLE(zeGetEvent, ze_event_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeEventCreate);
  table->pfnDestroy = SIM_ENTRY(zeEventDestroy);
  table->pfnHostSignal = SIM_ENTRY(zeEventHostSignal);
  table->pfnHostReset = SIM_ENTRY(zeEventHostReset);
  table->pfnHostSynchronize = SIM_ENTRY(zeEventHostSynchronize);
  table->pfnQueryStatus = SIM_ENTRY(zeEventQueryStatus);
  table->pfnQueryKernelTimestamp = SIM_ENTRY(zeEventQueryKernelTimestamp);
  if (offers(version, 9)) setSlot(table, 8, SIM_ENTRY(zeEventGetEventPool));
  if (offers(version, 15)) setSlot(table, 11, SIM_ENTRY(zeEventCounterBasedCreate));
}

SIM_EXTENSIONS {
  SIM_BY_NAME(zexCounterBasedEventCreate);
  SIM_BY_NAME(zexCounterBasedEventCreate2);
}

}  // namespace zescope::sim
