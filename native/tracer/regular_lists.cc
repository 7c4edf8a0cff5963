// The part of the tracer that follows regular lists as they are executed, cloned and changed in place.

#include <algorithm>
#include <thread>

#include "common/raw_clock.h"
#include "tracer/tracer.h"

namespace zescope::tracer {
namespace {

constexpr uint64_t kLastBarrierTimeoutNs = 1'000'000'000;

}  // namespace

void Tracer::beforeClose(ListHandle handle) {
  if (List* list = lookUp(lists_, handle)) markEnd(*list);
}

// Tells when the device has done with our events so far. It goes before the program's own signal, if one follows: a
// program that sees that signal takes the queue to be idle, and SYCL's older adapter hangs if it is not.
void Tracer::markEnd(List& list) {
  if (list.queue || !list.sequence->needsEnd) return;
  Sequence& sequence = *list.sequence;
  auto end = list.resources.takeEvent();
  appendBarrier(list, end->handle);
  if (sequence.end) sequence.held.insert(sequence.end);
  sequence.end = std::move(end);
  sequence.needsEnd = false;
}

void Tracer::addClone(ListHandle clone, ListHandle handle) {
  const List* list = lookUp(lists_, handle);
  if (!list || list->queue) return;
  lists_.emplace(clone,
                 List{clone, list->resources, list->inOrder, nullptr, std::make_shared<Sequence>(*list->sequence)});
}

// By another thread. Until its call returns, it is not known which of two executions the device will reach first.
bool Tracer::isBeingSubmitted(const Sequence& sequence) const {
  const auto& unread = sequence.executions->unread;
  return !unread.empty() && unread.back()->acceptedNs == UINT64_MAX;
}

void Tracer::beforeExecute(const void* queueHandle, std::span<ListHandle> handles, Submission& submission) {
  const auto sequenceOf = [&](ListHandle handle) -> std::shared_ptr<Sequence> {
    const List* list = lookUp(lists_, handle);
    return list && !list->queue && list->sequence->end ? list->sequence : nullptr;
  };
  while (std::ranges::any_of(handles, [&](auto it) { return sequenceOf(it) && isBeingSubmitted(*sequenceOf(it)); })) {
    const Unlocked unlocked(mutex);
    std::this_thread::yield();
  }

  const auto* queue = lookUp(queues_, queueHandle);
  submission.lists.clear();
  for (const ListHandle handle : handles) {
    if (const auto sequence = sequenceOf(handle); sequence && queue) {
      Executions& executions = *sequence->executions;
      collector.collect(executions);
      OwnEvent gate;
      if (!executions.unread.empty()) {
        GateList& gateList = executions.gateLists[(*queue)->id];
        if (!gateList.list) gateList = (*queue)->resources.makeGateList((*queue)->ordinal);
        submission.lists.push_back(gateList.list.get());
        gate = gateList.gate;
      }
      collector.submit(submission.executions.emplace_back(std::make_shared<Execution>(
          Execution{sequence, *queue, gate, sequence->end, {correlate(**queue), hostCall.startNs}})));
    }
    submission.lists.push_back(handle);
  }
}

void Tracer::afterExecute(Submission& submission, bool succeeded) {
  const auto executions = std::exchange(submission.executions, {});
  for (const auto& execution : executions) {
    execution->acceptedNs = rawClockNs();
    if (!succeeded) collector.cancel(execution);
  }
  if (!executions.empty() && executions.front()->queue->synchronous) collector.collect();
}

// The program may have seen its last launch end while the device has yet to pass our barrier after it.
void Tracer::beforeChange(ListHandle handle) {
  const List* list = lookUp(lists_, handle);
  if (!list || list->queue || !list->sequence) return;
  Executions& executions = *list->sequence->executions;
  collector.collect(executions);
  if (executions.unread.size() != 1) return;
  const auto last = executions.unread.front();
  if (last->sequence != list->sequence || last->commandsRead < last->sequence->commands.size()) return;
  {
    const Unlocked unlocked(mutex);
    ZE_TRY(zeEventHostSynchronize, last->end->handle, kLastBarrierTimeoutNs);
  }
  collector.collect(executions);
}

void Tracer::nameNextLaunch(ListHandle handle, uint64_t id, const MutableIdDesc& desc) {
  const auto allows = [&](uint32_t flag) { return desc.flags == 0 || (desc.flags & flag) != 0; };
  if (List* list = lookUp(lists_, handle))
    list->nextMutability = Mutability{id, allows(MutableIdDesc::kSignalEvent), allows(MutableIdDesc::kWaitEvents)};
}

Command* Tracer::commandToChange(ListHandle handle, uint64_t id) {
  List* list = lookUp(lists_, handle);
  const size_t* index = list && list->sequence ? lookUp(list->sequence->mutableCommands, id) : nullptr;
  if (!index) return nullptr;
  const size_t position = *index;
  // An execution that has not been read keeps the commands as they were.
  if (!list->queue && list->sequence.use_count() > 1) list->sequence = std::make_shared<Sequence>(*list->sequence);
  return &list->sequence->commands[position];
}

void Tracer::changeSizes(ListHandle list, const Mutation* first) {
  for (const Mutation* change = first; change; change = change->pNext) {
    if (change->stype != Mutation::kGroupCount && change->stype != Mutation::kGroupSize) continue;
    Command* command = commandToChange(list, change->commandId);
    if (!command) continue;
    if (change->stype == Mutation::kGroupCount) {
      const auto [x, y, z] = *change->groupCount;
      command->record.groupCount = {x, y, z};
    } else {
      command->record.groupSize = {change->groupSize.x, change->groupSize.y, change->groupSize.z};
    }
  }
}

void Tracer::changeKernel(ListHandle list, uint64_t id, ze_kernel_handle_t kernel) {
  Command* command = commandToChange(list, id);
  if (!command) return;
  const LaunchRecord next = kernels.describe(kernel, nullptr);
  command->record.name = next.name;
  command->record.groupSize = next.groupSize;
}

void Tracer::changeSignal(ListHandle handle, uint64_t id, EventHandle event) {
  Command* command = commandToChange(handle, id);
  if (!command || !event) return;
  command->event = nullptr;
  command->record.timing = Timing::kPlainEvent;
  command->programEvent = eventOf(event);
  command->programEvent->underHostControl = false;
  command->programEvent->launchEvent = nullptr;
  command->programEvent->recordedIn = lists_.at(handle).sequence;
}

}  // namespace zescope::tracer
