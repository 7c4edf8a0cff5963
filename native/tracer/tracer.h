#pragma once

// What the tracer knows of one process. Each method answers a Level Zero call, and needs `mutex` held. Those that
// append to the program's lists let go of it meanwhile, since an append can block.

#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>

#include "trace-log/allocations.h"
#include "trace-log/names.h"
#include "tracer/collector.h"
#include "tracer/host_call.h"
#include "tracer/kernels.h"

namespace zescope::tracer {

// The event arguments of an append. The tracer may put an event of its own in `*signal`.
struct Dependencies {
  EventHandle* signal = nullptr;
  std::span<EventHandle> waits;
};

// A launch that the program may change in place.
struct Mutability {
  uint64_t id;
  bool signal, waits;
};

// A launch between the two halves of its append.
struct Appending {
  Command command;
  std::optional<Mutability> mutability;
};

struct List {
  // Null while its commands run at once.
  Sequence* recording() const {
    return sequence && sequence->capture != Sequence::Capture::kPaused ? sequence.get() : nullptr;
  }
  HeldEvents& heldEvents() { return recording() ? sequence->held : held; }

  ListHandle handle;
  Resources& resources;
  bool inOrder;
  // Of an immediate list.
  std::shared_ptr<Queue> queue;
  // Of a regular list, or of an immediate one that is being captured.
  std::shared_ptr<Sequence> sequence;
  // They pass to its next launch.
  HeldEvents held;
  std::optional<Mutability> nextMutability;
  std::optional<Appending> appending;
};

// A call that executes lists or a graph, between its two halves.
struct Submission {
  // The program's, and our gates.
  std::vector<ListHandle> lists;
  std::vector<std::shared_ptr<Execution>> executions;
};

// Points `desc` at a copy that asks for timestamps, if launches may need them. Gives what the pool's events are like.
ProgramEvent addTimestamps(const ze_event_pool_desc_t*& desc);

class Tracer {
 public:
  explicit Tracer(const std::string& folder) : log(folder, "Level Zero") {}

  // objects.cc
  LaunchRecord describeKernel(ze_kernel_handle_t kernel, const ze_group_count_t* groups);
  LaunchRecord describeCopy(ListHandle list, const void* from, const void* to, size_t size);
  LaunchRecord describeFill(size_t size);
  LaunchRecord describeOther(RecordType type, const char* name, size_t size = 0);
  // With no device, it is the host's memory.
  void addAllocation(const void* memory, ze_context_handle_t, ze_device_handle_t, size_t size);
  // `handle` is a queue's, or an immediate list's.
  void addQueue(const void* handle, ze_context_handle_t, ze_device_handle_t, const ze_command_queue_desc_t&);
  void addImmediateList(ListHandle list, ze_context_handle_t, ze_device_handle_t, const ze_command_queue_desc_t&);
  void addRegularList(ListHandle list, ze_context_handle_t, ze_device_handle_t, const ze_command_list_desc_t&);
  void resetList(ListHandle list);
  void removeList(ListHandle list);
  void removeQueue(const void* handle);
  void removeContext(ze_context_handle_t context);
  void afterIdle(const void* queue, uint64_t waitBeganNs);
  // A round of the tracer's thread. Gives true if the next should follow at once.
  bool poll();
  void finish();

  // launches.cc
  void beforeLaunch(ListHandle list, LaunchRecord record, Dependencies dependencies);
  void afterLaunch(ListHandle list, bool succeeded);
  // Any command that is not a launch.
  void beforeCommand(ListHandle list, Dependencies dependencies);

  // program_events.cc
  void addPool(ze_event_pool_handle_t pool, const ProgramEvent& model) { pools_[pool] = model; }
  void removePool(ze_event_pool_handle_t pool);
  void addEvent(EventHandle event, ze_event_pool_handle_t pool);
  void removeEvent(EventHandle event);
  void beforeHostSignal(EventHandle event);
  void beforeHostReset(EventHandle event);
  void beforeDeviceReset(ListHandle list, EventHandle event);
  // The program has seen work end, so that work must be in the log before the program can crash.
  void afterSignalled(EventHandle event);
  void afterEventWait(EventHandle event);
  // An event that was signalled after its launch has a barrier's timestamps. These two give the program the launch's.
  void giveLaunchTimes(EventHandle event, std::span<ze_kernel_timestamp_result_t> ticks, ze_device_handle_t = nullptr,
                       ze_kernel_timestamp_result_t* hostNs = nullptr);
  EventHandle* launchEventsFor(ListHandle list, std::span<EventHandle> events);

  // regular_lists.cc
  void beforeClose(ListHandle list);
  void addClone(ListHandle clone, ListHandle original);
  void beforeExecute(const void* queue, std::span<ListHandle> lists, Submission& submission);
  void afterExecute(Submission& submission, bool succeeded);
  void nameNextLaunch(ListHandle list, uint64_t id, const MutableIdDesc& desc);
  // Before a list is reset, destroyed or changed in place.
  void beforeChange(ListHandle list);
  void changeSizes(ListHandle list, const Mutation* first);
  void changeKernel(ListHandle list, uint64_t id, ze_kernel_handle_t kernel);
  void changeSignal(ListHandle list, uint64_t id, EventHandle event);

  // graphs.cc
  void beginCapture(ListHandle list);
  void nameCapture(ListHandle list, const GraphHandle* graph);
  void pauseCapture(GraphHandle graph, bool paused);
  void endCapture(ListHandle list, const GraphHandle* graph);
  void addExecutable(GraphHandle executable, GraphHandle graph);
  void removeGraph(GraphHandle graph) { graphs_.erase(graph); }
  void beforeReplay(ListHandle list, GraphHandle executable, Submission& submission);
  void afterReplay(ListHandle list, Submission& submission, bool succeeded);

  std::mutex mutex;
  Log log;
  Collector collector{log};
  Names names{log};
  Kernels kernels{log, names};
  Allocations allocations{log};

 private:
  Resources& resourcesOf(ze_context_handle_t context, ze_device_handle_t device);
  Device& deviceOf(ze_device_handle_t handle) { return devices_.try_emplace(handle, handle).first->second; }
  std::shared_ptr<ProgramEvent> eventOf(EventHandle handle);
  uint32_t numberOf(const Device& device);
  // Gives the correlation of the thread's call, which hands work to the queue.
  uint32_t correlate(const Queue& queue);
  void joinCapture(List& list, std::span<EventHandle> waits);
  void beforeDeviceWrite(List& list, const std::shared_ptr<ProgramEvent>& event);
  void beforeDeviceSignal(List& list, const std::shared_ptr<ProgramEvent>& event);
  void beginQuery(List& list, Command& command, std::span<EventHandle> waits);
  void endQuery(List& list, Command& command);
  void appendBarrier(const List& list, EventHandle signal = nullptr);
  void appendWait(const List& list, std::span<EventHandle> events);
  void markEnd(List& list);
  bool isBeingSubmitted(const Sequence& sequence) const;
  Command* commandToChange(ListHandle list, uint64_t id);

  std::unordered_map<ze_device_handle_t, Device> devices_;
  // Those of a destroyed context stay, empty, since the program's events may still refer to them.
  std::list<Resources> allResources_;
  std::map<std::pair<ze_context_handle_t, ze_device_handle_t>, Resources*> resources_;
  std::unordered_map<ze_event_pool_handle_t, ProgramEvent> pools_;
  std::unordered_map<EventHandle, std::shared_ptr<ProgramEvent>> events_;
  std::unordered_map<const void*, std::shared_ptr<Queue>> queues_;
  std::unordered_map<ListHandle, List> lists_;
  std::unordered_map<GraphHandle, std::shared_ptr<Sequence>> graphs_;
  size_t captures_ = 0;
};

template <typename Map>
typename Map::mapped_type* lookUp(Map& map, typename Map::key_type key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace zescope::tracer
