#pragma once

// What the tracer keeps of the program's commands, events, lists and queues.

#include <deque>
#include <list>
#include <map>
#include <set>

#include "tracer/resources.h"

namespace zescope::tracer {

struct Launch;
struct Sequence;

struct ProgramEvent {
  // Null once it is destroyed.
  EventHandle handle = nullptr;
  ze_event_pool_handle_t pool = nullptr;
  // Whether it holds timestamps that can be queried without blocking, and whether the tracer asked for them.
  bool timed = false, timedForUs = false;
  // No other process, recorded command or reset by the device can touch it.
  bool underHostControl = false;
  // Nothing has been set to signal it since it was made, or reset by the host.
  bool unused = true;
  // The tracer's event on the launch that it stands for.
  OwnEvent launchEvent;
  // The launch whose timestamps are to be read from it.
  Launch* unread = nullptr;
  // Without a reset it goes on showing the launch that was last read, which ended at this tick.
  uint64_t lastEnd = 0;
  std::weak_ptr<Sequence> recordedIn;
};

// A kernel or a copy in a command list, and where its results will be.
struct Command {
  // A record with no name is not logged.
  LaunchRecord record{};
  // Without one of ours, the timestamps are in the program's event, if anywhere.
  OwnEvent event;
  std::shared_ptr<ProgramEvent> programEvent;
  Query query;
  OwnEvent queryEnded;
};

// Our events that the device will wait for or read, which must not be reused before then.
using HeldEvents = std::set<OwnEvent>;

struct Queue;

// A command on an immediate list.
struct Launch {
  Command command;
  Queue& queue;
  // When its append began, and when it had returned.
  uint64_t submittedNs, acceptedNs;
  HeldEvents held;
  std::list<Launch>::iterator position;
};

// A command queue, or an immediate list.
struct Queue {
  Resources& resources;
  uint32_t id, ordinal;
  bool synchronous, inOrder;
  // The nodes of ended launches are kept for later ones, as allocating is a large part of a launch's cost.
  std::list<Launch> running, spare;
  uint64_t lastEndNs = 0;
};

struct Cause {
  uint32_t correlation;
  uint64_t startNs;
};

// One run of a sequence.
struct Execution {
  std::shared_ptr<const Sequence> sequence;
  std::shared_ptr<Queue> queue;
  // The device waits for `gate`, if there is one, before the first command, and signals `end` after the last.
  OwnEvent gate, end;
  // The call that submitted it.
  Cause call;
  // When it was free to start, and when that call had returned.
  uint64_t submittedNs = 0, acceptedNs = UINT64_MAX;
  size_t commandsRead = 0;
};

// A sequence has one event for each launch, so its executions take turns: each is read before the next may start.
struct Executions {
  std::deque<std::shared_ptr<Execution>> unread;
  bool needsReset = false;
  // By the queue's id.
  std::map<uint32_t, GateList> gateLists;
};

// The launches of a regular list or a graph. Copies of it share their events, and so their executions.
struct Sequence {
  enum class Capture { kNone, kOn, kPaused };

  Resources& resources;
  std::vector<Command> commands;
  // Where the commands that can be changed in place are, by their ids.
  std::map<uint64_t, size_t> mutableCommands;
  // Signalled after the last use of our events in a regular list. A graph's executions each have their own.
  OwnEvent end;
  bool needsEnd = false;
  HeldEvents held;
  Capture capture = Capture::kNone;
  std::shared_ptr<Executions> executions = std::make_shared<Executions>();
};

}  // namespace zescope::tracer
