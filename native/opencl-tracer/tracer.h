// The tracer of one process. A driver may call the program back with its own locks held, so `mutex` is never held
// during a call to the driver.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "common/raw_clock.h"
#include "opencl-layer/driver.h"
#include "opencl-tracer/clock.h"
#include "trace-log/allocations.h"
#include "trace-log/names.h"

namespace zescope::opencl_tracer {

using namespace tracer;

struct Device {
  uint32_t id;
  bool isIntelGpu, isCpu;
  // Its driver runs on Level Zero, whose tracer records its work.
  bool isTracedBelow;
  DeviceClock clock;
  // The timeline's lanes that no queue has now.
  std::vector<uint32_t> freeLanes;
};

// A command that has not been seen to end. The tracer holds a reference to its event.
struct Pending {
  cl_event event;
  LaunchRecord record;
  uint64_t callEndNs;
};

struct Queue {
  // Its own device may be a part of the first.
  Device* device;
  cl_device_id ownDevice;
  bool inOrder;
  // Whether the tracer turned profiling on, which the program must not see.
  bool hidesProfiling;
  // Makes another as the program asked for it.
  std::function<cl_command_queue()> createPlain;
  int references = 1;
  uint32_t lane = 0;
  std::deque<Pending> pending;
};

// What the compiler made of a program for one device.
struct Binary {
  std::string id;
  std::unordered_map<std::string, uint64_t> registers;
};

struct Region {
  size_t bytes;
  Memory memory;
};

struct Tracer {
  explicit Tracer(const std::string& folder) : log(folder, "OpenCL") {}

  Device& deviceOf(cl_device_id handle);
  // Null unless the tracer saw it being made.
  std::shared_ptr<Queue> queueOf(cl_command_queue handle);
  // Writes a call that began at `startNs` and ends now.
  void writeCall(const char* name, Role role, uint64_t startNs, uint64_t bytes = 0);
  // Takes over a reference to the event, and writes the call.
  void submit(const std::shared_ptr<Queue>& queue, cl_event event, LaunchRecord launch, const char* name,
              CallRecord call);
  // Writes the commands that have ended. Unless it is thorough, it looks only near the front of each queue.
  void collect(bool thorough = false);

  uint32_t nameOf(cl_kernel kernel, const Queue& queue);
  // Unlike the others, it needs the lock to be held.
  Memory memoryAt(const void* address) const;

  std::mutex mutex;
  Log log;
  Names names{log};
  Allocations allocations{log};
  std::unordered_map<const char*, uint32_t> callNames;
  std::unordered_map<cl_device_id, Device> devices;
  // A driver reuses the handles of released objects, so whatever creates one starts its entry afresh.
  std::unordered_map<cl_command_queue, std::shared_ptr<Queue>> queues;
  std::unordered_map<cl_program, std::map<cl_device_id, std::shared_ptr<Binary>>> binaries;
  // By device and bytes of local memory.
  std::unordered_map<cl_kernel, std::map<std::pair<cl_device_id, uint64_t>, uint32_t>> kernelNames;
  // Addresses that the driver gave out.
  std::map<const char*, Region> regions;
  std::unordered_set<cl_event> heldEvents;
  std::set<std::shared_ptr<Queue>> busyQueues;
  uint32_t lanes = 0;

  // Held while commands are read, so that a wait does not return before another thread has written what it awaited.
  std::timed_mutex collecting;
  std::atomic<bool> ended = false;
};

// Made at the first call that needs it. Null if its log cannot be written, and the program then goes on untraced.
Tracer* currentTracer();

// Makes a call, and writes it.
template <typename Call, typename... Arguments>
auto timed(Role role, const Call& call, Arguments... arguments) {
  struct Timer {
    ~Timer() {
      if (tracer) tracer->writeCall(name, role, startNs);
      if (tracer && role == Role::kWait) tracer->collect();
    }
    Tracer* tracer;
    const char* name;
    Role role;
    uint64_t startNs;
  } timer{currentTracer(), call.name, role, rawClockNs()};
  return call(arguments...);
}

template <Role role>
constexpr auto kTimed = [](auto& call, auto... arguments) { return timed(role, call, arguments...); };

}  // namespace zescope::opencl_tracer
