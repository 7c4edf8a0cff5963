// The part of the tracer that gives each launch an event, and a query if counters are wanted.
//
// A launch signals only one event, and the program may reuse its own at any time. So the launch gets one of ours, and
// a barrier after it signals the program's. An in-order list is no slower for that.

#include "common/raw_clock.h"
#include "tracer/tracer.h"

namespace zescope::tracer {
namespace {

// On an out-of-order list the barrier would keep the next launch from overlapping this one, so the program's event
// stays on the launch if the tracer is sure of its turn to read it.
bool canKeepProgramEvent(const List& list, const ProgramEvent& event) {
  return !list.inOrder && !list.recording() && event.timed && event.underHostControl && event.unused;
}

}  // namespace

void Tracer::beforeLaunch(ListHandle handle, LaunchRecord record, Dependencies dependencies) {
  List* list = lookUp(lists_, handle);
  if (!list) return;
  hostCall.isLeftOut = !record.name;
  joinCapture(*list, dependencies.waits);
  const auto programEvent = eventOf(*dependencies.signal);
  const bool canKeep = programEvent && canKeepProgramEvent(*list, *programEvent);
  if (programEvent) beforeDeviceSignal(*list, programEvent);
  const auto mutability = record.type == RecordType::kKernel ? std::exchange(list->nextMutability, {}) : std::nullopt;
  // A launch that the user's filter leaves out is left alone, unless it can become another, or the timestamps that we
  // added to its event would make the program's polls block.
  if (!record.name && !mutability && !(list->inOrder && programEvent && programEvent->timedForUs)) return;

  Command& command = list->appending.emplace(Appending{{record, nullptr, programEvent}, mutability}).command;
  // The program could not change the event of our barrier.
  const bool mustKeep = programEvent && mutability && mutability->signal;
  command.record.timing = mustKeep ? Timing::kPlainEvent : Timing::kNoEvent;
  try {
    if (record.type == RecordType::kKernel && (record.name || mutability))
      beginQuery(*list, command, mutability && mutability->waits ? std::span<EventHandle>() : dependencies.waits);
    if (!mustKeep && (!canKeep || command.query)) {
      command.event = list->resources.takeEvent();
      *dependencies.signal = command.event->handle;
    }
  } catch (const std::exception& error) {
    if (!mustKeep && !canKeep) command.programEvent = nullptr;
    log.note(std::string("The tracer could not prepare a launch: ") + error.what() + ".");
  }
}

void Tracer::afterLaunch(ListHandle handle, bool succeeded) {
  List* list = lookUp(lists_, handle);
  if (!list || !list->appending) return;
  auto [command, mutability] = std::move(*list->appending);
  list->appending.reset();
  if (command.query) endQuery(*list, command);
  if (!succeeded) {
    if (command.query) command.query->abandoned = command.queryEnded->abandoned = true;
    return;
  }

  if (hostCall.kernel) command.record.name = kernels.nameAsLaunched(hostCall.kernel);
  const EventHandle toSignal = command.event && command.programEvent ? command.programEvent->handle : nullptr;
  if (toSignal) command.programEvent->launchEvent = command.event;
  if (Sequence* sequence = list->recording()) {
    if (mutability) sequence->mutableCommands[mutability->id] = sequence->commands.size();
    sequence->commands.push_back(std::move(command));
    sequence->needsEnd = true;
  } else {
    command.record.correlation = correlate(*list->queue);
    const uint64_t nowNs = rawClockNs();
    if (!toSignal && !list->queue->synchronous) hostCall.endNs = nowNs;
    collector.submit(list->queue, std::move(command), hostCall.startNs, nowNs, list->held);
  }
  if (toSignal) appendBarrier(*list, toSignal);
  if (list->queue && list->queue->synchronous) collector.collect();
}

void Tracer::beforeCommand(ListHandle handle, Dependencies dependencies) {
  List* list = lookUp(lists_, handle);
  if (!list) return;
  joinCapture(*list, dependencies.waits);
  if (!dependencies.signal || !*dependencies.signal) return;
  markEnd(*list);
  beforeDeviceSignal(*list, eventOf(*dependencies.signal));
}

void Tracer::beginQuery(List& list, Command& command, std::span<EventHandle> waits) {
  auto query = list.resources.takeQuery();
  if (!query) return;
  auto ended = list.resources.takeEvent();
  // Neither the kernel's wait nor the commands before it may be counted.
  if (!waits.empty()) appendWait(list, waits);
  appendBarrier(list);
  {
    const Unlocked unlocked(mutex);
    ZE_CALL(zetCommandListAppendMetricQueryBegin, list.handle, query->handle);
  }
  command.query = std::move(query);
  command.queryEnded = std::move(ended);
}

// It must not throw, or the program's event would never be signalled.
void Tracer::endQuery(List& list, Command& command) {
  try {
    appendBarrier(list);
    // The validation layer of older loaders refuses a null list of events, even an empty one.
    EventHandle none = nullptr;
    const Unlocked unlocked(mutex);
    ZE_CALL(zetCommandListAppendMetricQueryEnd, list.handle, command.query->handle, command.queryEnded->handle, 0,
            &none);
  } catch (const std::exception& error) {
    log.note(std::string("A query gave no counters: ") + error.what() + ".");
    std::exchange(command.query, {})->abandoned = true;
  }
}

void Tracer::appendBarrier(const List& list, EventHandle signal) {
  const Unlocked unlocked(mutex);
  ZE_CALL(zeCommandListAppendBarrier, list.handle, signal, 0, nullptr);
}

void Tracer::appendWait(const List& list, std::span<EventHandle> events) {
  const Unlocked unlocked(mutex);
  ZE_CALL(zeCommandListAppendWaitOnEvents, list.handle, events.size(), events.data());
}

}  // namespace zescope::tracer
