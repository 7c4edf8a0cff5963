#include "tracer/collector.h"

#include <algorithm>
#include <ranges>

#include "common/raw_clock.h"

namespace zescope::tracer {
namespace {

// Even out of order, launches mostly end in turn, so a search past this many unfinished ones is left for later.
constexpr int kMaxMisses = 4;
constexpr size_t kLaunchesAtOnce = 256, kFirstLaunches = 8, kSpareLaunches = 4096;

bool isSignalled(const OwnEvent& event) {
  return ZE_TRY(zeEventQueryStatus, event->handle) == ZE_RESULT_SUCCESS;
}

std::optional<ze_kernel_timestamp_data_t> ticksOf(const Command& command) {
  if (command.query && !isSignalled(command.queryEnded)) return std::nullopt;
  if (command.event) {
    const auto result = command.event->seen ?: command.event->lender.eventPools.timestampsOf(command.event->handle);
    return result ? std::optional(result->global) : std::nullopt;
  }
  ProgramEvent& event = *command.programEvent;
  ze_kernel_timestamp_result_t result;
  if (!event.handle || ZE_TRY(zeEventQueryKernelTimestamp, event.handle, &result) != ZE_RESULT_SUCCESS)
    return std::nullopt;
  if (std::exchange(event.lastEnd, result.global.kernelEnd) == result.global.kernelEnd) return std::nullopt;
  return result.global;
}

int missesAllowedOn(const Queue& queue) {
  return queue.inOrder ? 1 : kMaxMisses;
}

// Notes which of our events have been signalled, for enough launches to collect `most`. It lets go of `held` meanwhile:
// a query takes a while, and Intel's driver yields the core in each one that finds an event unfinished.
void lookAtEvents(Queue& queue, size_t most, std::mutex* held) {
  std::vector<OwnEvent> events;
  std::vector<EventHandle> handles;
  const size_t count = std::min(most + kMaxMisses, queue.running.size());
  events.reserve(count);
  handles.reserve(count);
  for (const Launch& launch : queue.running | std::views::take(count)) {
    const OwnEvent& event = launch.command.event;
    if (event && !event->seen) handles.push_back(events.emplace_back(event)->handle);
  }
  if (events.empty()) return;
  std::vector<Timestamps> results(events.size());
  {
    std::optional<Unlocked> unlocked;
    if (held) unlocked.emplace(*held);
    queue.resources.eventPools.read(handles, results, missesAllowedOn(queue));
  }
  const uint64_t nowNs = rawClockNs();
  for (size_t index = 0; index < events.size(); index++) {
    if (!results[index]) continue;
    events[index]->seen = results[index];
    events[index]->seenNs = nowNs;
  }
}

int64_t loggedIn(const Sequence& sequence) {
  return std::ranges::count_if(sequence.commands, [](const Command& command) { return command.record.name != 0; });
}

}  // namespace

void Collector::submit(const std::shared_ptr<Queue>& queue, Command&& command, uint64_t submittedNs,
                       uint64_t acceptedNs, HeldEvents& held) {
  if (command.record.name) log_.countSubmitted(1);
  if (queue->running.empty()) queues_.insert(queue);
  if (command.event) command.programEvent = nullptr;
  if (queue->spare.empty()) queue->spare.push_back({.queue = *queue});
  const auto launch = queue->spare.begin();
  queue->running.splice(queue->running.end(), queue->spare, launch);
  launch->command = std::move(command);
  launch->submittedNs = submittedNs;
  launch->acceptedNs = acceptedNs;
  if (!held.empty()) launch->held.swap(held);
  launch->position = launch;
  if (launch->command.programEvent) launch->command.programEvent->unread = &*launch;
}

void Collector::submit(const std::shared_ptr<Execution>& execution) {
  const auto& executions = execution->sequence->executions;
  log_.countSubmitted(loggedIn(*execution->sequence));
  executions->unread.push_back(execution);
  executions_.insert(executions);
  if (executions->unread.size() == 1) return start(*execution);
  needed.notify_one();
}

void Collector::cancel(const std::shared_ptr<Execution>& execution) {
  auto& unread = execution->sequence->executions->unread;
  if (!unread.empty() && unread.front() == execution && execution->gate)
    ZE_TRY(zeEventHostReset, execution->gate->handle);
  if (std::erase(unread, execution)) log_.countSubmitted(-loggedIn(*execution->sequence));
}

void Collector::openAfterReading(OwnEvent gate, std::shared_ptr<ProgramEvent> event, uint64_t deadlineNs) {
  eventGates_.push_back({std::move(gate), std::move(event), deadlineNs});
  needed.notify_one();
}

void Collector::noteHostSignal() {
  lastSignalNs_ = rawClockNs();
}

bool Collector::holdsDeviceBack() const {
  return !eventGates_.empty() || std::ranges::any_of(executions_, [](auto& each) { return each->unread.size() > 1; });
}

void Collector::collectGatesAndExecutions() {
  std::erase_if(eventGates_, [&](const EventGate& each) {
    if (each.event->unread && !collect(*each.event->unread) && rawClockNs() < each.deadlineNs) return false;
    ZE_TRY(zeEventHostSignal, each.gate->handle);
    return true;
  });
  std::erase_if(executions_, [&](const auto& executions) {
    collect(*executions);
    return executions->unread.empty();
  });
}

void Collector::collect() {
  collectGatesAndExecutions();
  std::erase_if(queues_, [&](const auto& queue) {
    // Mostly none of them has ended, or all have.
    size_t most = kFirstLaunches;
    while (collectSome(*queue, most, nullptr) == most) most = std::min(2 * most, kLaunchesAtOnce);
    return queue->running.empty();
  });
}

bool Collector::poll(std::mutex& held) {
  collectGatesAndExecutions();
  bool more = false;
  for (const auto& queue : std::vector(queues_.begin(), queues_.end()))
    more |= collectSome(*queue, kLaunchesAtOnce, &held) > kLaunchesAtOnce / 2;
  std::erase_if(queues_, [](const auto& queue) { return queue->running.empty(); });
  return more;
}

// Gives how many it logged.
size_t Collector::collectSome(Queue& queue, size_t most, std::mutex* held) {
  lookAtEvents(queue, most, held);
  size_t collected = 0;
  int missesLeft = missesAllowedOn(queue);
  for (auto next = queue.running.begin(); next != queue.running.end() && missesLeft > 0 && collected < most;) {
    Launch& launch = *next++;
    if ((!launch.command.event || launch.command.event->seen) && collect(launch))
      collected++;
    else
      missesLeft--;
  }
  return collected;
}

bool Collector::collect(Launch& launch) {
  const Cause call{launch.command.record.correlation, launch.submittedNs};
  if (!read(launch.command, launch.queue.resources, launch.queue, call, launch.submittedNs)) return false;
  forget(launch);
  return true;
}

void Collector::collect(Executions& executions) {
  while (!executions.unread.empty() && advance(executions, isSignalled(executions.unread.front()->end))) continue;
}

// Reads the oldest execution as far as it has come. If it has ended, the next one starts.
bool Collector::advance(Executions& executions, bool ended) {
  const auto execution = executions.unread.front();
  const Sequence& sequence = *execution->sequence;
  for (size_t& next = execution->commandsRead; next < sequence.commands.size(); next++) {
    if (read(sequence.commands[next], sequence.resources, *execution->queue, execution->call, execution->submittedNs))
      continue;
    if (!ended) return false;
    giveUp(sequence.commands[next], *execution->queue);
  }
  if (!ended) return false;
  executions.unread.pop_front();
  if (!executions.unread.empty()) start(*executions.unread.front());
  return true;
}

// Events are reset only here, between executions: an in-order list itself waits for each launch's event.
void Collector::start(Execution& execution) {
  const Sequence& sequence = *execution.sequence;
  const bool needsReset = std::exchange(sequence.executions->needsReset, true);
  const auto reset = [&](const OwnEvent& event) {
    if (event && needsReset) ZE_TRY(zeEventHostReset, event->handle);
  };
  for (const Command& command : sequence.commands) {
    reset(command.event);
    reset(command.queryEnded);
    if (command.programEvent) command.programEvent->launchEvent = command.event;
  }
  reset(sequence.end);
  execution.submittedNs = rawClockNs();
  if (execution.gate) ZE_TRY(zeEventHostSignal, execution.gate->handle);
}

// Logs the command if it has ended, or can never be timed.
bool Collector::read(const Command& command, const Resources& resources, Queue& queue, Cause call,
                     uint64_t submittedNs) {
  LaunchRecord record = command.record;
  record.correlation = call.correlation;
  record.submittedNs = call.startNs;
  record.queue = queue.id;
  if (!command.event && !(command.programEvent && command.programEvent->timed)) {
    if (record.name) log_.write(record);
    return true;
  }
  const auto ticks = ticksOf(command);
  if (!ticks) return false;
  launchesRead_++;
  const uint64_t seenNs = command.event && command.event->seen ? command.event->seenNs : rawClockNs();
  queue.resources.device.time(record, *ticks, seenNs, {submittedNs, queue.lastEndNs, lastSignalNs_});
  queue.lastEndNs = std::max(queue.lastEndNs, record.startNs + record.durationNs);
  lastSignalNs_ = std::max(lastSignalNs_, queue.lastEndNs);
  if (record.name) log_.write(record, countersOf(command, resources));
  return true;
}

std::vector<double> Collector::countersOf(const Command& command, const Resources& resources) {
  if (!command.query) return {};
  try {
    return resources.read(command.query);
  } catch (const std::exception& error) {
    log_.note(std::string("A query gave no counters: ") + error.what() + ".");
    return {};
  }
}

void Collector::giveUp(const Command& command, const Queue& queue) {
  if (command.event) command.event->abandoned = true;
  if (command.query) command.query->abandoned = command.queryEnded->abandoned = true;
  LaunchRecord record = command.record;
  record.queue = queue.id;
  record.timing = command.event ? Timing::kNoTimestamps : Timing::kOverwritten;
  if (record.name) log_.write(record);
}

void Collector::settle(Launch& launch) {
  if (collect(launch)) return;
  giveUp(launch.command, launch.queue);
  for (const OwnEvent& event : launch.held) event->abandoned = true;
  forget(launch);
}

void Collector::settle(Queue& queue, uint64_t acceptedBeforeNs) {
  while (!queue.running.empty() && queue.running.front().acceptedNs < acceptedBeforeNs) settle(queue.running.front());
  settleExecutions([&](const Execution& it) { return it.queue.get() == &queue && it.acceptedNs < acceptedBeforeNs; });
}

void Collector::settle(const Resources& resources) {
  settleExecutions([&](const Execution& it) { return &it.queue->resources == &resources; });
}

void Collector::settleExecutions(const std::function<bool(const Execution&)>& isOver) {
  for (const auto& executions : executions_) {
    while (!executions->unread.empty() && isOver(*executions->unread.front())) {
      if (const OwnEvent& end = executions->unread.front()->end; !isSignalled(end)) end->abandoned = true;
      advance(*executions, true);
    }
  }
}

void Collector::finish() {
  for (EventGate& each : eventGates_) each.deadlineNs = 0;
  collect();
  for (const auto& queue : queues_) {
    for (auto next = queue->running.begin(); next != queue->running.end();) collect(*next++);
  }
  for (const auto& executions : executions_) {
    for (const auto& execution : executions->unread) {
      if (execution->gate) ZE_TRY(zeEventHostSignal, execution->gate->handle);
    }
  }
}

void Collector::forget(Launch& launch) {
  if (const auto& event = launch.command.programEvent; event && event->unread == &launch) event->unread = nullptr;
  Queue& queue = launch.queue;
  if (queue.spare.size() == kSpareLaunches) return void(queue.running.erase(launch.position));
  launch.command = {};
  launch.held.clear();
  queue.spare.splice(queue.spare.begin(), queue.running, launch.position);
}

}  // namespace zescope::tracer
