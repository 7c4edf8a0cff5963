#pragma once

#include "simulator/compute/kernel.h"
#include "simulator/compute/queue.h"

namespace zescope::sim {

// What a command does. It gives the ticks that it took, or nothing if it takes no time.
using Work = std::function<std::optional<Span>()>;

struct Dependencies {
  ze_event_handle_t signal = nullptr;
  uint32_t waitCount = 0;
  ze_event_handle_t* waits = nullptr;
};

struct Command {
  // Runs the command as it is now.
  void submitTo(Worker& worker) const;

  // One or the other. A launch stays open to change, in a mutable list.
  Work work;
  std::optional<KernelLaunch> launch;
  std::vector<std::shared_ptr<Completion>> waits;
  std::shared_ptr<Completion> signal;
  bool resetsEvent = false;
};

// Commands that immediate lists were given while they captured, in an order in which they can run.
struct Graph : Object {
  Graph() : Object(Kind::kList) {}

  std::vector<Command> commands;
  bool capturing = false;
};

struct CommandList : Object {
  CommandList(const Device& device, uint32_t ordinal, bool inOrder)
      : Object(Kind::kList, device.card), device(device), ordinal(ordinal), inOrder(inOrder) {}

  // An immediate list starts the work at once.
  void append(Command command, Dependencies dependencies = {});
  void append(Work work, Dependencies dependencies = {}) { append(Command{.work = std::move(work)}, dependencies); }
  // Commands run one after another, so a barrier has only its events to see to.
  void appendBarrier(Dependencies dependencies) {
    append([] { return std::nullopt; }, dependencies);
  }
  // Takes a command whose events are settled.
  void add(Command command);
  void requireCompute() const;
  bool capturing() const { return graph && graph->capturing; }
  Ordering ordering() const { return {inOrder, immediate != nullptr}; }
  std::vector<std::shared_ptr<Completion>> toAwait(uint32_t count, const ze_event_handle_t* events) const;

  const Device& device;
  const uint32_t ordinal;
  const bool inOrder;
  bool cloneable = false;
  bool isMutable = false;
  std::vector<Command> commands;
  bool closed = false;
  std::atomic<int> executing = 0;
  std::unique_ptr<Worker> immediate;
  std::shared_ptr<Graph> graph;
};

// Runs regular lists on the engine `ordinal`.
void execute(Worker& worker, uint32_t ordinal, std::span<ze_command_list_handle_t> lists);

// Fill the slots that appends.cc and graphs.cc have in the table of command lists.
void offerAppends(ze_api_version_t version, void* table);
void offerGraphCapture(ze_api_version_t version, void* table);

}  // namespace zescope::sim
