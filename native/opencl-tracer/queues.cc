// Turns profiling on in each queue, and keeps that and the tracer's references from the program.
#include "opencl-tracer/hook.h"
#include "opencl-tracer/tracer.h"

namespace zescope::opencl_tracer {
namespace {

using Properties = std::vector<cl_queue_properties>;

// `create` is given the bits to add to the program's own, and where to put its status. It is kept.
template <typename Create>
cl_command_queue createQueue(cl_device_id device, cl_command_queue_properties bits, cl_int* status, Create create) {
  Tracer* tracer = currentTracer();
  const bool isTraced = tracer && !(bits & CL_QUEUE_ON_DEVICE);
  const cl_command_queue_properties added = isTraced ? CL_QUEUE_PROFILING_ENABLE & ~bits : 0;
  const cl_command_queue profiled = added ? create(added, status) : nullptr;
  const cl_command_queue handle = profiled ?: create(0, status);
  if (!handle || !tracer) return handle;
  auto queue =
      std::make_shared<Queue>(Queue{&tracer->deviceOf(device), device, !(bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                                    profiled != nullptr, [create] { return create(0, nullptr); }});
  const std::lock_guard lock(tracer->mutex);
  tracer->queues[handle] = std::move(queue);
  return handle;
}

constexpr auto kCreateWithBits = [](auto& call, cl_context context, cl_device_id device, auto bits, cl_int* status) {
  return createQueue(device, bits, status, [=, &call](cl_command_queue_properties added, cl_int* result) {
    return call(context, device, bits | added, result);
  });
};

constexpr auto kCreateWithList = [](auto& call, cl_context context, cl_device_id device, auto* list, cl_int* status) {
  size_t end = 0, bitsAt = 0;
  for (; list && list[end]; end += 2) {
    if (list[end] == CL_QUEUE_PROPERTIES) bitsAt = end + 1;
  }
  const Properties given(list, list ? list + end + 1 : list);
  const auto create = [=, &call](cl_command_queue_properties added, cl_int* result) {
    if (!added) return call(context, device, given.empty() ? nullptr : given.data(), result);
    Properties changed(given.begin(), given.begin() + end);
    if (bitsAt)
      changed[bitsAt] |= added;
    else
      changed.insert(changed.end(), {CL_QUEUE_PROPERTIES, added});
    changed.push_back(0);
    return call(context, device, changed.data(), result);
  };
  return createQueue(device, bitsAt ? list[bitsAt] : 0, status, create);
};

std::shared_ptr<Queue> hiding(cl_command_queue handle) {
  const auto queue = currentTracer() ? currentTracer()->queueOf(handle) : nullptr;
  return queue && queue->hidesProfiling ? queue : nullptr;
}

// An event holds on to its queue and its context, so those that have ended are let go first.
void collect() {
  if (Tracer* tracer = currentTracer()) tracer->collect();
}

cl_int getQueueInfo(cl_command_queue handle, cl_command_queue_info property, size_t room, void* value, size_t* size) {
  if (property == CL_QUEUE_REFERENCE_COUNT) collect();
  const auto queue = hiding(handle);
  if (queue && property == CL_QUEUE_PROPERTIES_ARRAY) {
    // Drivers do not all give back the list that they were given: NVIDIA's leaves parts out. So the driver is asked.
    const cl_command_queue plain = queue->createPlain();
    if (!plain) return CL_OUT_OF_RESOURCES;
    const cl_int status = driver.clGetCommandQueueInfo(plain, property, room, value, size);
    driver.clReleaseCommandQueue(plain);
    return status;
  }
  const cl_int status = driver.clGetCommandQueueInfo(handle, property, room, value, size);
  if (queue && property == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value)
    *static_cast<cl_command_queue_properties*>(value) &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
  return status;
}

cl_int getContextInfo(cl_context context, cl_context_info property, size_t room, void* value, size_t* size) {
  if (property == CL_CONTEXT_REFERENCE_COUNT) collect();
  return driver.clGetContextInfo(context, property, room, value, size);
}

cl_int getEventInfo(cl_event event, cl_event_info property, size_t room, void* value, size_t* size) {
  Tracer* tracer = property == CL_EVENT_REFERENCE_COUNT && value ? currentTracer() : nullptr;
  if (!tracer) return driver.clGetEventInfo(event, property, room, value, size);
  // So that the event is not let go between the driver's answer and ours.
  const std::unique_lock turn(tracer->collecting, std::chrono::milliseconds(200));
  const cl_int status = driver.clGetEventInfo(event, property, room, value, size);
  const std::lock_guard lock(tracer->mutex);
  if (status == CL_SUCCESS) *static_cast<cl_uint*>(value) -= tracer->heldEvents.count(event);
  return status;
}

cl_int getProfilingInfo(cl_event event, cl_profiling_info property, size_t room, void* value, size_t* size) {
  if (hiding(info<cl_command_queue>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE)))
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  return driver.clGetEventProfilingInfo(event, property, room, value, size);
}

// The next queue takes the lane of one that the program has let go of.
void countReferences(cl_command_queue handle, int change) {
  const auto queue = currentTracer() ? currentTracer()->queueOf(handle) : nullptr;
  if (!queue) return;
  const std::lock_guard lock(currentTracer()->mutex);
  if ((queue->references += change) == 0 && queue->lane)
    queue->device->freeLanes.push_back(std::exchange(queue->lane, 0));
}

}  // namespace

void hookQueues(Hooks& hooks) {
  HOOK(clCreateCommandQueue, kCreateWithBits);
  HOOK(clCreateCommandQueueWithProperties, kCreateWithList);
  HOOK_EXTENSION(clCreateCommandQueueWithPropertiesKHR, kCreateWithList);
  HOOK(clRetainCommandQueue, [](auto& call, auto queue) { return countReferences(queue, 1), call(queue); });
  HOOK(clReleaseCommandQueue, [](auto& call, auto queue) { return countReferences(queue, -1), call(queue); });
  HOOK(clFlush, kTimed<Role::kCall>);
  HOOK(clFinish, kTimed<Role::kWait>);
  HOOK(clWaitForEvents, kTimed<Role::kWait>);
  if (!hooks.layer) return;
  hooks.layer->clGetCommandQueueInfo = getQueueInfo;
  hooks.layer->clGetContextInfo = getContextInfo;
  hooks.layer->clGetEventInfo = getEventInfo;
  hooks.layer->clGetEventProfilingInfo = getProfilingInfo;
}

}  // namespace zescope::opencl_tracer
