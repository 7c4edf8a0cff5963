#pragma once

// Follows launches from their submission until their times are in the log. It never waits for the device.

#include <condition_variable>
#include <functional>

#include "tracer/commands.h"

namespace zescope::tracer {

class Collector {
 public:
  explicit Collector(Log& log) : log_(log) {}

  // It takes over what `held` has.
  void submit(const std::shared_ptr<Queue>& queue, Command&& command, uint64_t submittedNs, uint64_t acceptedNs,
              HeldEvents& held);
  // Before the driver has it, since the driver may not return until its gate is open.
  void submit(const std::shared_ptr<Execution>& execution);
  // The driver has refused it.
  void cancel(const std::shared_ptr<Execution>& execution);
  // Signals `gate` once the event's launch has been read, or at the deadline.
  void openAfterReading(OwnEvent gate, std::shared_ptr<ProgramEvent> event, uint64_t deadlineNs);
  // Work that was waiting may start now.
  void noteHostSignal();

  // Logs what has ended.
  void collect();
  // The same for some of it, letting go of `held` while it asks the driver. Gives true if there may be more.
  bool poll(std::mutex& held);
  bool collect(Launch& launch);
  void collect(Executions& executions);
  // Logs with or without times, because they will not be there later.
  void settle(Launch& launch);
  void settle(Queue& queue, uint64_t acceptedBeforeNs = UINT64_MAX);
  void settle(const Resources& resources);
  // The process is ending: logs all that has ended, in whatever order, and holds the device back no longer.
  void finish();

  // Whether the device is, or will be, waiting for a collection.
  bool holdsDeviceBack() const;
  size_t launchesRead() const { return launchesRead_; }
  // Wakes the tracer's thread.
  std::condition_variable needed;

 private:
  struct EventGate {
    OwnEvent gate;
    std::shared_ptr<ProgramEvent> event;
    uint64_t deadlineNs;
  };

  void collectGatesAndExecutions();
  size_t collectSome(Queue& queue, size_t most, std::mutex* held);
  bool read(const Command& command, const Resources& resources, Queue& queue, Cause call, uint64_t submittedNs);
  void giveUp(const Command& command, const Queue& queue);
  std::vector<double> countersOf(const Command& command, const Resources& resources);
  void forget(Launch& launch);
  void start(Execution& execution);
  bool advance(Executions& executions, bool ended);
  void settleExecutions(const std::function<bool(const Execution&)>& isOver);

  Log& log_;
  // Those that may have something to collect.
  std::set<std::shared_ptr<Queue>> queues_;
  std::set<std::shared_ptr<Executions>> executions_;
  std::vector<EventGate> eventGates_;
  uint64_t lastSignalNs_ = 0;
  size_t launchesRead_ = 0;
};

}  // namespace zescope::tracer
