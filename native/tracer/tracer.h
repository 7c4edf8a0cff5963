#pragma once

// What the tracer knows of one process. Each method answers a Level Zero call, and needs `mutex` held.

#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "tracer/collector.h"
#include "tracer/names.h"

namespace zescope::tracer {

struct List {
  Supplies& supplies;
  Device& device;
  bool computes;
  // Of an immediate list.
  Queue* queue = nullptr;
  // Its commands go into a graph, and do not run.
  bool capturing = false;
  // For each copy of timestamps, Intel's driver keeps 64 KiB for as long as the list lasts.
  uint32_t rescuesLeft = 4096;

  // Of a regular list.
  std::vector<Command> commands;
  // The command that has last signalled each of the program's events.
  std::unordered_map<ze_event_handle_t, size_t> signallers;
  std::vector<ze_event_handle_t> resets;
  // False once a wait for its earlier execution has been in vain.
  bool worthWaitingFor = true;
  // Two executions have been under way at once, so its events may have been signalled since they were last read.
  bool overlapped = false;
};

// A kernel or a copy between the two halves of its append.
struct Appending {
  ze_command_list_handle_t list;
  Command command;
  uint64_t startedNs;
};

class Tracer {
 public:
  using Lists = std::span<const ze_command_list_handle_t>;
  using Events = std::span<ze_event_handle_t>;

  explicit Tracer(const std::string& folder) : log(folder) {}

  void addKernel(ze_kernel_handle_t kernel, const char* name);
  void setGroupSize(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z);
  void removeKernel(ze_kernel_handle_t kernel) { kernels_.erase(kernel); }
  // These give no record for what is not to be traced.
  std::optional<LaunchRecord> describeKernel(ze_kernel_handle_t kernel, const ze_group_count_t* groups);
  std::optional<LaunchRecord> describeCopy(ze_command_list_handle_t list, const void* from, const void* to,
                                           size_t size);
  std::optional<LaunchRecord> describeOther(RecordType type, const char* name, size_t size = 0);

  void addTimedPool(ze_event_pool_handle_t pool) { timedPools_.insert(pool); }
  void removePool(ze_event_pool_handle_t pool);
  // A counter-based event has no pool.
  void addEvent(ze_event_handle_t event, ze_event_pool_handle_t pool);
  void beforeHostReset(ze_event_handle_t event);
  void removeEvent(ze_event_handle_t event);

  // `handle` is a queue's, or an immediate list's.
  Queue& addQueue(const void* handle, ze_context_handle_t, ze_device_handle_t, const ze_command_queue_desc_t&);
  List& addList(ze_command_list_handle_t list, ze_context_handle_t, ze_device_handle_t, uint32_t ordinal);
  void setCapturing(ze_command_list_handle_t list, bool capturing);
  void resetList(ze_command_list_handle_t list);
  void removeList(ze_command_list_handle_t list);
  void removeQueue(const void* handle);
  void removeContext(ze_context_handle_t context);

  // It may put an event of its own in `signal`.
  std::optional<Appending> beforeAppend(ze_command_list_handle_t, LaunchRecord, ze_event_handle_t& signal,
                                        Events waits);
  void afterAppend(Appending appending, bool succeeded);
  void beforeDeviceReset(ze_command_list_handle_t list, ze_event_handle_t event);
  // It lets go of `mutex` while it waits.
  void beforeExecute(Lists lists);
  void afterExecute(const void* queue, Lists lists, uint64_t startedNs);

  // The program has seen work end, so that work must be in the log before the program can crash.
  void afterSignalled(ze_event_handle_t event);
  void afterIdle(const void* queue, uint64_t startedNs);
  void collect();

  std::mutex mutex;
  Log log;

 private:
  struct Kernel {
    uint32_t name;
    uint32_t groupSize[3];
  };

  Supplies& suppliesOf(ze_context_handle_t context);
  Device& deviceOf(ze_device_handle_t handle);
  void rescue(ze_command_list_handle_t handle, List& list, Event& event, bool ordered);
  void beginQuery(ze_command_list_handle_t handle, List& list, Command& command, Events waits);
  bool isBusy(const List& list);

  Names names_{log};
  Collector collector_{log};
  std::unordered_map<ze_context_handle_t, Supplies> contexts_;
  std::unordered_map<ze_device_handle_t, Device> devices_;
  std::unordered_map<ze_kernel_handle_t, Kernel> kernels_;
  std::unordered_set<ze_event_pool_handle_t> timedPools_;
  std::unordered_map<ze_event_handle_t, std::shared_ptr<Event>> events_;
  std::unordered_map<const void*, Queue> queues_;
  std::unordered_map<ze_command_list_handle_t, List> lists_;
};

template <typename Map>
typename Map::mapped_type* lookUp(Map& map, typename Map::key_type key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace zescope::tracer
