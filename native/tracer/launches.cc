// The part of the tracer that gets timestamps and counters for what the program appends and executes.

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "common/raw_clock.h"
#include "tracer/tracer.h"

namespace zescope::tracer {
namespace {

// A list's earlier execution may be waiting for something that the program will only do after the next.
constexpr uint64_t kExecutionPatienceNs = 3'000'000'000;
constexpr useconds_t kExecutionPollUs = 20;

void appendBarrier(ze_command_list_handle_t list, ze_event_handle_t signal = nullptr) {
  ZE_CALL(zeCommandListAppendBarrier, list, signal, 0, nullptr);
}

// Has the device copy an event's timestamps, and gives the event that will say so.
std::shared_ptr<Event> appendCopyOf(Event& event, ze_command_list_handle_t list, Supplies& supplies) {
  auto copied = supplies.takeEventForCopy();
  appendBarrier(list);
  ZE_CALL(zeCommandListAppendQueryKernelTimestamps, list, 1, &event.handle, copied->copy, nullptr, nullptr, 0, nullptr);
  appendBarrier(list, copied->handle);
  return copied;
}

void endQuery(ze_command_list_handle_t list, const Command& command) {
  // The validation layer of older loaders refuses a null list of events, even an empty one.
  ze_event_handle_t none = nullptr;
  appendBarrier(list);
  ZE_CALL(zetCommandListAppendMetricQueryEnd, list, command.query, command.queryEnded->handle, 0, &none);
}

void clearStaleEvents(const List& list) {
  for (const Command& command : list.commands) {
    if (!command.event || command.event->awaited) continue;
    if (command.event->ours) ZE_CALL(zeEventHostReset, command.event->handle);
    if (command.queryEnded) ZE_CALL(zeEventHostReset, command.queryEnded->handle);
  }
}

}  // namespace

std::optional<Appending> Tracer::beforeAppend(ze_command_list_handle_t handle, LaunchRecord record,
                                              ze_event_handle_t& signal, Events waits) {
  List* list = lookUp(lists_, handle);
  if (!list || list->capturing) return std::nullopt;
  Command command{record};
  command.record.timing = signal ? Timing::kPlainEvent : Timing::kNoEvent;
  try {
    if (!signal) {
      command.event = list->supplies.takeEvent();
      signal = command.event->handle;
    } else if (const auto* event = lookUp(events_, signal)) {
      command.event = *event;
      rescue(handle, *list, **event, false);
    }
    if (command.event && record.type == RecordType::kKernel) beginQuery(handle, *list, command, waits);
  } catch (const std::exception& error) {
    log.note(std::string("The tracer could not prepare a launch: ") + error.what() + ".");
  }
  return Appending{handle, std::move(command), rawClockNs()};
}

void Tracer::afterAppend(Appending appending, bool succeeded) {
  auto& [handle, command, startedNs] = appending;
  List& list = lists_.at(handle);
  if (command.query) endQuery(handle, command);
  if (!succeeded) {
    if (!command.query) command.release(list.supplies);
  } else if (list.queue) {
    collector_.submit(*list.queue, std::move(command), startedNs, true);
    if (list.queue->synchronous) collector_.collect(*list.queue);
  } else {
    if (command.event && !command.event->ours) list.signallers[command.event->handle] = list.commands.size();
    list.commands.push_back(std::move(command));
  }
}

void Tracer::beforeDeviceReset(ze_command_list_handle_t handle, ze_event_handle_t eventHandle) {
  List* list = lookUp(lists_, handle);
  const auto* event = lookUp(events_, eventHandle);
  if (!list || !event || list->capturing) return;
  if (!list->queue) list->resets.push_back(eventHandle);
  rescue(handle, *list, **event, true);
}

// Saves the timestamps in a program's event from the command that comes next in a list. `ordered` says that the
// program must have made that command wait for the event, whichever queue signals it. Copy engines cannot do this.
void Tracer::rescue(ze_command_list_handle_t handle, List& list, Event& event, bool ordered) {
  if (list.queue) {
    Running* launch = event.awaited;
    if (!launch || collector_.collect(*launch)) return;
    const bool follows = &launch->queue == list.queue || (ordered && &launch->queue.supplies == &list.supplies);
    if (!list.computes || !follows || !launch->once || list.rescuesLeft == 0) return collector_.settle(*launch);
    list.rescuesLeft--;
    collector_.redirect(*launch, appendCopyOf(event, handle, list.supplies));
  } else if (const auto signaller = list.signallers.extract(event.handle); signaller && list.computes) {
    Command& command = list.commands[signaller.mapped()];
    command.copiedFrom = std::exchange(command.event, appendCopyOf(event, handle, list.supplies));
  }
}

void Tracer::beginQuery(ze_command_list_handle_t handle, List& list, Command& command, Events waits) {
  Queries* queries = list.supplies.queriesOn(list.device);
  if (!queries) return;
  const auto query = queries->take();
  auto ended = list.supplies.takeEvent();
  // Neither the kernel's wait nor the commands before it may be counted.
  if (!waits.empty()) ZE_CALL(zeCommandListAppendWaitOnEvents, handle, waits.size(), waits.data());
  appendBarrier(handle);
  ZE_CALL(zetCommandListAppendMetricQueryBegin, handle, query);
  command.queries = queries;
  command.query = query;
  command.queryEnded = std::move(ended);
}

// Whether executing the list now would overwrite timestamps that have not been read.
bool Tracer::isBusy(const List& list) {
  const auto holdsUnread = [&](const Event* event) {
    if (!event || !event->awaited || collector_.collect(*event->awaited)) return false;
    Queue& queue = event->awaited->queue;
    // Once its queue is idle, there is nothing more to wait for.
    if (queue.handle && ZE_TRY(zeCommandQueueSynchronize, queue.handle, 0) == ZE_RESULT_SUCCESS)
      collector_.settle(queue);
    return event->awaited != nullptr;
  };
  const auto isUnread = [&](const Command& command) {
    return holdsUnread(command.event.get()) || holdsUnread(command.copiedFrom.get());
  };
  return std::ranges::any_of(list.commands, isUnread) || std::ranges::any_of(list.resets, [&](auto handle) {
           const auto* event = lookUp(events_, handle);
           return event && holdsUnread(event->get());
         });
}

void Tracer::beforeExecute(Lists handles) {
  for (auto handle : handles) {
    List* list = lookUp(lists_, handle);
    const uint64_t deadlineNs = rawClockNs() + kExecutionPatienceNs;
    while (list && isBusy(*list) && list->worthWaitingFor) {
      mutex.unlock();
      usleep(kExecutionPollUs);
      mutex.lock();
      list->worthWaitingFor = rawClockNs() < deadlineNs;
    }
    if (list && list->overlapped) clearStaleEvents(*list);
  }
}

void Tracer::afterExecute(const void* queueHandle, Lists handles, uint64_t startedNs) {
  Queue* queue = lookUp(queues_, queueHandle);
  if (!queue) return;
  for (auto handle : handles) {
    List* list = lookUp(lists_, handle);
    if (!list) continue;
    for (Command command : list->commands) {
      // Two executions are under way with one event, so only one of them can be timed.
      if (command.event && command.event->awaited) {
        command = {command.record};
        command.record.timing = Timing::kOverwritten;
        list->overlapped = true;
      }
      collector_.submit(*queue, std::move(command), startedNs, false);
    }
  }
  if (queue->synchronous) collector_.collect(*queue);
}

void Tracer::afterSignalled(ze_event_handle_t handle) {
  collect();
  const auto* event = lookUp(events_, handle);
  if (event && (*event)->awaited) collector_.collect(*(*event)->awaited);
}

void Tracer::afterIdle(const void* handle, uint64_t startedNs) {
  // Other queues come first: they may have copies of timestamps, and this one may have waited for them.
  collect();
  if (Queue* queue = lookUp(queues_, handle)) collector_.settle(*queue, startedNs);
}

void Tracer::collect() {
  for (auto& [handle, queue] : queues_) collector_.collect(queue);
}

}  // namespace zescope::tracer
