// The part of the tracer that follows graphs. What it appends to a list during a capture becomes part of the graph.

#include <thread>

#include "tracer/tracer.h"

namespace zescope::tracer {

using Capture = Sequence::Capture;

void Tracer::beginCapture(ListHandle handle) {
  List* list = lookUp(lists_, handle);
  if (!list || !list->queue) return;
  list->sequence = std::make_shared<Sequence>(Sequence{.resources = list->resources, .capture = Capture::kOn});
  captures_++;
}

// A list that waits for a captured command is captured too.
void Tracer::joinCapture(List& list, std::span<EventHandle> waits) {
  if (captures_ == 0 || list.sequence) return;
  for (const EventHandle handle : waits) {
    const auto* event = lookUp(events_, handle);
    const auto sequence = event ? (*event)->recordedIn.lock() : nullptr;
    if (sequence && sequence->capture == Capture::kOn) list.sequence = sequence;
  }
}

void Tracer::nameCapture(ListHandle handle, const GraphHandle* graph) {
  const List* list = lookUp(lists_, handle);
  if (list && list->sequence && graph) graphs_[*graph] = list->sequence;
}

void Tracer::pauseCapture(GraphHandle graph, bool paused) {
  if (const auto* sequence = lookUp(graphs_, graph)) (*sequence)->capture = paused ? Capture::kPaused : Capture::kOn;
}

void Tracer::endCapture(ListHandle handle, const GraphHandle* graph) {
  const List* list = lookUp(lists_, handle);
  if (!list || !list->queue || !list->sequence) return;
  nameCapture(handle, graph);
  const auto sequence = list->sequence;
  sequence->capture = Capture::kNone;
  captures_--;
  for (auto& [_, each] : lists_) {
    if (each.sequence == sequence) each.sequence = nullptr;
  }
}

void Tracer::addExecutable(GraphHandle executable, GraphHandle graph) {
  const auto* sequence = lookUp(graphs_, graph);
  if (!sequence) return;
  // Intel's driver has just tied the events to this executable's lists, and the graph may have others.
  (*sequence)->executions->needsReset = true;
  graphs_[executable] = std::make_shared<Sequence>(**sequence);
}

void Tracer::beforeReplay(ListHandle handle, GraphHandle executable, Submission& submission) {
  List* list = lookUp(lists_, handle);
  const auto* found = lookUp(graphs_, executable);
  if (!list || !list->queue || list->recording() || !found)
    return log.note("The program ran a graph in a way that the tracer cannot follow, so its launches are missing.");
  const auto sequence = *found;
  if (sequence->commands.empty()) return;
  while (isBeingSubmitted(*sequence)) {
    const Unlocked unlocked(mutex);
    std::this_thread::yield();
  }

  collector.collect(*sequence->executions);
  const OwnEvent gate = sequence->executions->unread.empty() ? nullptr : list->resources.takeEvent();
  collector.submit(submission.executions.emplace_back(std::make_shared<Execution>(Execution{
      sequence, list->queue, gate, list->resources.takeEvent(), {correlate(*list->queue), hostCall.startNs}})));
  if (gate) appendWait(*list, {&gate->handle, 1});
}

void Tracer::afterReplay(ListHandle handle, Submission& submission, bool succeeded) {
  if (submission.executions.empty()) return;
  const auto execution = submission.executions.front();
  try {
    if (succeeded) appendBarrier(lists_.at(handle), execution->end->handle);
  } catch (const std::exception& error) {
    log.note(std::string("The tracer missed the launches of a graph: ") + error.what() + ".");
    succeeded = false;
  }
  afterExecute(submission, succeeded);
  // The list has its wait all the same.
  if (!succeeded && execution->gate) {
    execution->gate->abandoned = true;
    ZE_TRY(zeEventHostSignal, execution->gate->handle);
  }
}

}  // namespace zescope::tracer
