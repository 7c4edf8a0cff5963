#pragma once

// Follows launches from their submission until their times are in the log.

#include <list>

#include "tracer/supplies.h"

namespace zescope::tracer {

// A kernel or a copy in a command list, and where its results will be.
struct Command {
  LaunchRecord record{};
  // Signalled once its timestamps can be read. Without one, the record says why it cannot be timed.
  std::shared_ptr<Event> event;
  // The program's event, if the timestamps are copied out of it into `event`.
  std::shared_ptr<Event> copiedFrom;
  Queries* queries = nullptr;
  zet_metric_query_handle_t query = nullptr;
  std::shared_ptr<Event> queryEnded;

  // Gives back what the tracer added to it.
  void release(Supplies& supplies);
};

struct Queue;

struct Running {
  Command command;
  Queue& queue;
  uint64_t submittedNs;
  // A regular list keeps its commands for its next execution.
  bool once;
  std::list<Running>::iterator position;
};

// A command queue, or an immediate list.
struct Queue {
  Supplies& supplies;
  Device& device;
  uint32_t id;
  bool synchronous;
  // Null for an immediate list.
  ze_command_queue_handle_t handle = nullptr;
  std::list<Running> running;
};

class Collector {
 public:
  explicit Collector(Log& log) : log_(log) {}

  void submit(Queue& queue, Command command, uint64_t submittedNs, bool once);
  // Logs the launch if it has ended.
  bool collect(Running& launch);
  // Logs the oldest launches, as far as they have ended.
  void collect(Queue& queue);
  // Logs the launch with or without its times, because they will not be there later.
  void settle(Running& launch);
  void settle(Queue& queue, uint64_t submittedBeforeNs = UINT64_MAX);
  // Makes a launch wait for a copy of its timestamps in place of the program's event.
  void redirect(Running& launch, std::shared_ptr<Event> copy);

 private:
  std::vector<double> countersOf(Running& launch);
  void forget(Running& launch);

  Log& log_;
};

}  // namespace zescope::tracer
