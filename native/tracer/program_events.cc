// The part of the tracer that keeps the program's events behaving as they would without it.

#include "common/raw_clock.h"
#include "tracer/tracer.h"

namespace zescope::tracer {
namespace {

// A launch on another list may itself be waiting for a command that comes after our gate.
constexpr uint64_t kOtherListTimeoutNs = 1'000'000'000;

}  // namespace

ProgramEvent addTimestamps(const ze_event_pool_desc_t*& desc) {
  // The extension that pools have is the one that makes their events counter-based.
  if (!desc || desc->pNext || !(desc->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE)) return {};
  const bool hasThem = desc->flags & (ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP | kMappedTimestampPool);
  if (desc->flags & ZE_EVENT_POOL_FLAG_IPC) return {.timed = hasThem};
  thread_local ze_event_pool_desc_t copy;
  copy = *desc;
  if (!hasThem) copy.flags |= ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
  desc = &copy;
  return {.timed = true, .timedForUs = !hasThem, .underHostControl = true};
}

void Tracer::removePool(ze_event_pool_handle_t pool) {
  pools_.erase(pool);
  for (auto next = events_.begin(); next != events_.end();) {
    const ProgramEvent& event = *next++->second;
    if (event.pool == pool) removeEvent(event.handle);
  }
}

void Tracer::addEvent(EventHandle handle, ze_event_pool_handle_t pool) {
  auto event = std::make_shared<ProgramEvent>(pools_[pool]);
  event->handle = handle;
  event->pool = pool;
  events_[handle] = std::move(event);
}

// Counter-based events have no pool, and are first seen when they are used.
std::shared_ptr<ProgramEvent> Tracer::eventOf(EventHandle handle) {
  if (!handle) return nullptr;
  auto& event = events_[handle];
  if (!event) event = std::make_shared<ProgramEvent>(ProgramEvent{handle});
  return event;
}

void Tracer::removeEvent(EventHandle handle) {
  beforeHostReset(handle);
  const auto entry = events_.extract(handle);
  if (!entry) return;
  ProgramEvent& event = *entry.mapped();
  if (event.unread) collector.settle(*event.unread);
  event.handle = nullptr;
  event.launchEvent = nullptr;
}

void Tracer::beforeHostSignal(EventHandle handle) {
  collector.noteHostSignal();
  const auto* event = lookUp(events_, handle);
  if (!event) return;
  if ((*event)->unread) collector.settle(*(*event)->unread);
  (*event)->unused = false;
}

void Tracer::beforeHostReset(EventHandle handle) {
  const auto* found = lookUp(events_, handle);
  if (!found) return;
  ProgramEvent& event = **found;
  // A launch that can be changed in place may have kept it.
  if (!event.recordedIn.expired() && !event.launchEvent) collector.collect();
  event.unused = !event.unread || collector.collect(*event.unread);
}

void Tracer::beforeDeviceReset(ListHandle handle, EventHandle eventHandle) {
  List* list = lookUp(lists_, handle);
  if (!list || !eventHandle) return;
  const auto event = eventOf(eventHandle);
  event->underHostControl = false;
  beforeDeviceWrite(*list, event);
}

void Tracer::beforeDeviceSignal(List& list, const std::shared_ptr<ProgramEvent>& event) {
  if (list.recording() || event->unread) event->underHostControl = false;
  event->unused = false;
  event->launchEvent = nullptr;
  event->recordedIn = list.recording() ? list.sequence : nullptr;
  beforeDeviceWrite(list, event);
}

// The list's next command would wipe timestamps that have not been read, so the device waits until they have been.
// That happens once for an event, whose later launches get events of ours.
void Tracer::beforeDeviceWrite(List& list, const std::shared_ptr<ProgramEvent>& event) {
  if (!event->unread || collector.collect(*event->unread)) return;
  const OwnEvent gate = list.resources.takeEvent();
  list.heldEvents().insert(gate);
  const bool sameList = &event->unread->queue == list.queue.get();
  collector.openAfterReading(gate, event, sameList ? UINT64_MAX : rawClockNs() + kOtherListTimeoutNs);
  appendWait(list, {&gate->handle, 1});
}

void Tracer::afterSignalled(EventHandle handle) {
  collector.collect();
  if (const auto* event = lookUp(events_, handle); event && (*event)->unread) collector.collect(*(*event)->unread);
}

void Tracer::afterEventWait(EventHandle handle) {
  afterSignalled(handle);
  // The driver prints a kernel's printf output when the host waits for that kernel's event.
  if (const auto* event = lookUp(events_, handle); event && (*event)->launchEvent)
    ZE_TRY(zeEventHostSynchronize, (*event)->launchEvent->handle, 0);
}

void Tracer::giveLaunchTimes(EventHandle handle, std::span<ze_kernel_timestamp_result_t> ticks,
                             ze_device_handle_t device, ze_kernel_timestamp_result_t* hostNs) {
  const auto* event = lookUp(events_, handle);
  if (!event || !(*event)->launchEvent) return;
  const OwnEvent& own = (*event)->launchEvent;
  const auto result = own->lender.eventPools.timestampsOf(own->handle);
  if (!result) return;
  const ze_kernel_timestamp_result_t launch = *result;
  for (size_t index = 0; index < ticks.size(); index++) {
    const uint64_t barrierTick = std::exchange(ticks[index], launch).global.kernelStart;
    if (!hostNs) continue;
    const auto between = [&, &clock = deviceOf(device)](uint64_t from, uint64_t to) {
      return clock.nsBetween(from, to);
    };
    const uint64_t startNs = hostNs[index].global.kernelStart - between(launch.global.kernelStart, barrierTick);
    hostNs[index] = {{startNs, startNs + between(launch.global.kernelStart, launch.global.kernelEnd)},
                     {startNs, startNs + between(launch.context.kernelStart, launch.context.kernelEnd)}};
  }
}

EventHandle* Tracer::launchEventsFor(ListHandle handle, std::span<EventHandle> events) {
  thread_local std::vector<EventHandle> launchEvents;
  launchEvents.assign(events.begin(), events.end());
  List* list = lookUp(lists_, handle);
  for (EventHandle& each : launchEvents) {
    const auto* event = lookUp(events_, each);
    if (!list || !event || !(*event)->launchEvent) continue;
    list->heldEvents().insert((*event)->launchEvent);
    if (Sequence* sequence = list->recording()) sequence->needsEnd = !sequence->commands.empty();
    each = (*event)->launchEvent->handle;
  }
  return events.empty() ? events.data() : launchEvents.data();
}

}  // namespace zescope::tracer
