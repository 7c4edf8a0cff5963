#include "capture/launches.h"

#include <chrono>

#include "capture/snapshot.h"
#include "capture/spool.h"
#include "capture/table.h"

namespace zescope::capture {
namespace {

// A captured launch. These are few and are never freed, so that a callback cannot outlive one.
struct Captured {
  Snapshot snapshot;
  // Follows the last read.
  cl_event marker = nullptr;
  std::atomic<bool> saved = false;
  Captured* previous = nullptr;
};

std::atomic<Captured*> latest;

// The program gets the marker in place of the kernel's event, so that whatever waits for the kernel, on any queue,
// also waits until its outputs are read. This gives the kernel's event for a marker.
auto& kernelEvents = Table<cl_event, cl_event>::forever();

// Keeps other threads' launches from coming between a launch and its reads. A driver may call back into the program
// with its own locks held, so a launch goes ahead without this one rather than wait for ever.
std::recursive_timed_mutex order;
constexpr std::chrono::seconds kMaxWait(10);

void save(Captured& captured, cl_int status) {
  captured.snapshot.save(status);
  captured.saved = true;
}

void saveFinished() {
  for (Captured* captured = latest; captured; captured = captured->previous) {
    if (captured->saved) continue;
    cl_int status = CL_QUEUED;
    driver.clGetEventInfo(captured->marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status <= CL_COMPLETE) save(*captured, status);
  }
}

cl_event enqueueMarker(cl_command_queue queue, const Events& waitFor) {
  cl_event marker;
  return driver.clEnqueueMarkerWithWaitList(queue, waitFor.size(), listOf(waitFor), &marker) == CL_SUCCESS ? marker
                                                                                                           : nullptr;
}

void discardAfter(Captured* captured, cl_event lastRead) {
  const auto discard = [](cl_event, cl_int status, void* data) {
    if (status == CL_COMPLETE) static_cast<Captured*>(data)->snapshot.discard();
  };
  driver.clSetEventCallback(lastRead, CL_COMPLETE, discard, captured);
}

// Gives the event that stands for the launch.
cl_event saveAfter(Captured* captured, cl_command_queue queue, cl_event ran) {
  captured->marker = enqueueMarker(queue, captured->snapshot.read(Snapshot::after, {ran}));
  if (!captured->marker) return ran;
  kernelEvents.set(captured->marker, ran);
  captured->previous = latest;
  while (!latest.compare_exchange_weak(captured->previous, captured)) continue;
  const auto finished = [](cl_event, cl_int status, void* data) { save(*static_cast<Captured*>(data), status); };
  driver.clSetEventCallback(captured->marker, CL_COMPLETE, finished, captured);
  return captured->marker;
}

template <typename Enqueue>
cl_int capture(const Launch& launch, std::string stem, const Events& waitFor, cl_event* event, Enqueue enqueue) {
  auto* captured = new Captured{Snapshot(launch, std::move(stem))};
  const Events ready = captured->snapshot.read(Snapshot::before, waitFor);
  cl_event ran;
  const cl_int status = enqueue(ready.size(), listOf(ready), &ran);
  if (status == CL_SUCCESS) {
    const cl_event standIn = saveAfter(captured, launch.queue, ran);
    if (event) driver.clRetainEvent(*event = standIn);
  } else if (ready != waitFor) {
    discardAfter(captured, ready.front());
  }
  return status;
}

template <typename Enqueue>
cl_int count(const Launch& launch, cl_uint waitCount, const cl_event* waitFor, cl_event* event, Enqueue enqueue) {
  const bool wellFormed = launch.global && launch.dimensions <= 3 && (waitCount > 0) == (waitFor != nullptr);
  const std::string name = textInfo(driver.clGetKernelInfo, launch.kernel, CL_KERNEL_FUNCTION_NAME);
  spool::Counter* launches = wellFormed && !name.empty() ? spool::launchesOf(name) : nullptr;
  if (!launches) return enqueue(waitCount, waitFor, event);

  const std::unique_lock lock(order, kMaxWait);
  const uint64_t number = ++*launches;
  const cl_int status = spool::isWanted(name, number) ? capture(launch, spool::stemOf(name, number),
                                                                {waitFor, waitFor + waitCount}, event, enqueue)
                                                      : enqueue(waitCount, waitFor, event);
  // A launch that the driver refused does not count, unless another process has counted on from it.
  if (uint64_t unchanged = number; status != CL_SUCCESS) launches->compare_exchange_strong(unchanged, number - 1);
  return status;
}

cl_int enqueueRange(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                    const size_t* global, const size_t* local, cl_uint waitCount, const cl_event* waitFor,
                    cl_event* event) {
  return count({queue, kernel, dimensions, offset, global, local}, waitCount, waitFor, event, [&](auto... events) {
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, events...);
  });
}

cl_int enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount, const cl_event* waitFor,
                   cl_event* event) {
  const size_t one = 1;
  return count({queue, kernel, 1, nullptr, &one, &one}, waitCount, waitFor, event,
               [&](auto... events) { return driver.clEnqueueTask(queue, kernel, events...); });
}

cl_event kernelEventOr(cl_event event) {
  const cl_event ran = kernelEvents.get(event);
  return ran ? ran : event;
}

cl_int getEventInfo(cl_event event, cl_event_info property, size_t room, void* value, size_t* size) {
  const cl_event asked = property == CL_EVENT_COMMAND_TYPE ? kernelEventOr(event) : event;
  const cl_int status = driver.clGetEventInfo(asked, property, room, value, size);
  if (property == CL_EVENT_COMMAND_EXECUTION_STATUS) saveFinished();
  return status;
}

cl_int getProfilingInfo(cl_event event, cl_profiling_info property, size_t room, void* value, size_t* size) {
  return driver.clGetEventProfilingInfo(kernelEventOr(event), property, room, value, size);
}

// A program that has seen a launch finish may exit or crash before the callback has saved it.
template <auto call, typename... Arguments>
auto waitThenSave(Arguments... arguments) -> decltype((driver.*call)(arguments...)) {
  const auto result = (driver.*call)(arguments...);
  saveFinished();
  return result;
}

template <auto... calls>
void watchWaits(cl_icd_dispatch& layer) {
  ((layer.*calls = waitThenSave<calls>), ...);
}

}  // namespace

void watchLaunches(cl_icd_dispatch& layer) {
  layer.clEnqueueNDRangeKernel = enqueueRange;
  layer.clEnqueueTask = enqueueTask;
  layer.clGetEventInfo = getEventInfo;
  layer.clGetEventProfilingInfo = getProfilingInfo;
  watchWaits<&cl_icd_dispatch::clFinish, &cl_icd_dispatch::clWaitForEvents, &cl_icd_dispatch::clEnqueueReadBuffer,
             &cl_icd_dispatch::clEnqueueReadBufferRect, &cl_icd_dispatch::clEnqueueReadImage,
             &cl_icd_dispatch::clEnqueueMapBuffer, &cl_icd_dispatch::clEnqueueMapImage>(layer);
}

}  // namespace zescope::capture
