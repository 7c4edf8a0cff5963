#include "tracer/collector.h"

#include <optional>

#include "common/raw_clock.h"

namespace zescope::tracer {
namespace {

// Launches mostly end in order, so a search past this many unfinished ones is left for later.
constexpr int kMaxMisses = 2;
// A query ends right after its kernel.
constexpr uint64_t kQueryPatienceNs = 5'000'000'000;

std::optional<ze_kernel_timestamp_data_t> ticksOf(const Command& command) {
  const Event& event = *command.event;
  if (command.copiedFrom) {
    if (ZE_TRY(zeEventQueryStatus, event.handle) != ZE_RESULT_SUCCESS) return std::nullopt;
    return event.copy->global;
  }
  ze_kernel_timestamp_result_t result;
  if (event.copiesAwaited > 0 || ZE_TRY(zeEventQueryKernelTimestamp, event.handle, &result) != ZE_RESULT_SUCCESS)
    return std::nullopt;
  if (!event.ours && result.global.kernelEnd == event.lastEnd) return std::nullopt;
  return result.global;
}

}  // namespace

void Command::release(Supplies& supplies) {
  if (event && event->ours) supplies.giveBack(std::move(event));
  if (queryEnded) supplies.giveBack(std::move(queryEnded));
  if (query) queries->giveBack(query);
}

void Collector::submit(Queue& queue, Command command, uint64_t submittedNs, bool once) {
  log_.countSubmitted();
  command.record.queue = queue.id;
  if (!command.event) return log_.write(command.record);
  if (command.event->awaited) settle(*command.event->awaited);
  if (command.copiedFrom) command.copiedFrom->copiesAwaited++;
  const auto position = queue.running.insert(queue.running.end(), {std::move(command), queue, submittedNs, once});
  position->position = position;
  position->command.event->awaited = &*position;
}

bool Collector::collect(Running& launch) {
  Command& command = launch.command;
  const auto ticks = ticksOf(command);
  if (!ticks) return false;
  const uint64_t nowNs = rawClockNs();
  launch.queue.device.followClock(nowNs);
  launch.queue.device.time(command.record, *ticks, launch.submittedNs, nowNs);
  log_.write(command.record, countersOf(launch));

  (command.copiedFrom ?: command.event)->lastEnd = ticks->kernelEnd;
  if (command.event->ours) ZE_TRY(zeEventHostReset, command.event->handle);
  Supplies& supplies = launch.queue.supplies;
  const bool once = launch.once;
  Command finished = command;
  forget(launch);
  if (once) finished.release(supplies);
  return true;
}

void Collector::collect(Queue& queue) {
  int misses = 0;
  for (auto next = queue.running.begin(); next != queue.running.end() && misses < kMaxMisses;) {
    if (!collect(*next++)) misses++;
  }
}

// What the tracer added to a launch that is given up is never used again, since the device may yet write to it.
void Collector::settle(Running& launch) {
  if (collect(launch)) return;
  launch.command.record.timing = launch.command.event->ours ? Timing::kNoTimestamps : Timing::kOverwritten;
  log_.write(launch.command.record);
  forget(launch);
}

void Collector::settle(Queue& queue, uint64_t submittedBeforeNs) {
  while (!queue.running.empty() && queue.running.front().submittedNs < submittedBeforeNs) settle(queue.running.front());
}

void Collector::redirect(Running& launch, std::shared_ptr<Event> copy) {
  Command& command = launch.command;
  command.event->awaited = nullptr;
  command.event->copiesAwaited++;
  command.copiedFrom = std::move(command.event);
  command.event = std::move(copy);
  command.event->awaited = &launch;
}

std::vector<double> Collector::countersOf(Running& launch) {
  Command& command = launch.command;
  if (!command.query) return {};
  try {
    ZE_CALL(zeEventHostSynchronize, command.queryEnded->handle, kQueryPatienceNs);
    ZE_CALL(zeEventHostReset, command.queryEnded->handle);
    auto values = command.queries->read(command.query);
    // A regular list has the query's present state built into it.
    if (launch.once) ZE_CALL(zetMetricQueryReset, command.query);
    return values;
  } catch (const std::exception& error) {
    log_.note(std::string("A query gave no counters: ") + error.what() + ".");
    command.query = nullptr;
    command.queryEnded = nullptr;
    return {};
  }
}

void Collector::forget(Running& launch) {
  launch.command.event->awaited = nullptr;
  if (launch.command.copiedFrom) launch.command.copiedFrom->copiesAwaited--;
  launch.queue.running.erase(launch.position);
}

}  // namespace zescope::tracer
