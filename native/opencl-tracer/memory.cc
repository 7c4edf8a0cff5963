// Follows allocations: how much each device holds, and what kind of memory an address is.
#include "opencl-tracer/hook.h"
#include "opencl-tracer/tracer.h"

namespace zescope::opencl_tracer {
namespace {

// Memory belongs to a context, so without a device it counts on the context's first.
void add(Tracer& tracer, const void* key, cl_context context, cl_device_id handle, size_t bytes) {
  const Device& device =
      tracer.deviceOf(handle ?: listInfo<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES).at(0));
  const std::lock_guard lock(tracer.mutex);
  if (!device.isTracedBelow) tracer.allocations.add(key, device.id, bytes);
}

void remove(const void* key) {
  Tracer* tracer = currentTracer();
  if (!tracer) return;
  const std::lock_guard lock(tracer->mutex);
  tracer->allocations.remove(key);
  tracer->regions.erase(static_cast<const char*>(key));
}

constexpr auto kCreateObject = [](auto& call, cl_context context, auto... rest) {
  Tracer* tracer = currentTracer();
  const uint64_t startNs = rawClockNs();
  const cl_mem object = call(context, rest...);
  if (!tracer || !object) return object;
  const auto bytes = info<size_t>(driver.clGetMemObjectInfo, object, CL_MEM_SIZE);
  tracer->writeCall(call.name, Role::kAllocate, startNs, bytes);
  const bool isElsewhere = info<cl_mem_flags>(driver.clGetMemObjectInfo, object, CL_MEM_FLAGS) &
                               (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) ||
                           info<cl_mem>(driver.clGetMemObjectInfo, object, CL_MEM_ASSOCIATED_MEMOBJECT);
  const auto destroyed = [](cl_mem gone, void*) { remove(gone); };
  if (!isElsewhere && driver.clSetMemObjectDestructorCallback(object, destroyed, nullptr) == CL_SUCCESS)
    add(*tracer, object, context, nullptr, bytes);
  return object;
};

template <typename Call, typename... Arguments>
void* allocate(Region region, cl_device_id device, Call& call, cl_context context, Arguments... rest) {
  Tracer* tracer = currentTracer();
  const uint64_t startNs = rawClockNs();
  void* address = call(context, rest...);
  if (!tracer || !address) return address;
  tracer->writeCall(call.name, Role::kAllocate, startNs, region.bytes);
  if (region.memory != Memory::kPinned) add(*tracer, address, context, device, region.bytes);
  const std::lock_guard lock(tracer->mutex);
  tracer->regions[static_cast<const char*>(address)] = region;
  return address;
}

template <Memory memory>
constexpr auto kAllocateFor =
    [](auto& call, cl_context context, cl_device_id device, auto properties, size_t bytes, auto... rest) {
      return allocate({bytes, memory}, device, call, context, device, properties, bytes, rest...);
    };

// It is forgotten first, since another thread may be given the address at once.
constexpr auto kFree = [](auto& call, cl_context context, auto address) {
  remove(address);
  return timed(Role::kAllocate, call, context, address);
};

}  // namespace

Memory Tracer::memoryAt(const void* address) const {
  const auto* byte = static_cast<const char*>(address);
  const auto after = regions.upper_bound(byte);
  if (after == regions.begin()) return Memory::kPageable;
  const auto& [start, region] = *std::prev(after);
  return byte < start + region.bytes ? region.memory : Memory::kPageable;
}

void hookMemory(Hooks& hooks) {
  HOOK(clCreateBuffer, kCreateObject);
  HOOK(clCreateBufferWithProperties, kCreateObject);
  HOOK(clCreateImage, kCreateObject);
  HOOK(clCreateImage2D, kCreateObject);
  HOOK(clCreateImage3D, kCreateObject);
  HOOK(clCreateImageWithProperties, kCreateObject);
  HOOK(clReleaseMemObject, kTimed<Role::kAllocate>);
  HOOK(clSVMAlloc, [](auto& call, cl_context context, auto flags, size_t bytes, auto alignment) {
    return allocate({bytes, Memory::kShared}, nullptr, call, context, flags, bytes, alignment);
  });
  HOOK(clSVMFree, kFree);
  HOOK(clEnqueueSVMFree, [](auto& call, auto queue, cl_uint count, void** addresses, auto callback, auto... rest) {
    // A callback does the freeing itself.
    for (cl_uint at = 0; addresses && !callback && at < count; at++) remove(addresses[at]);
    return call(queue, count, addresses, callback, rest...);
  });
  HOOK_EXTENSION(clCreateBufferWithPropertiesINTEL, kCreateObject);
  HOOK_EXTENSION(clDeviceMemAllocINTEL, kAllocateFor<Memory::kDevice>);
  HOOK_EXTENSION(clSharedMemAllocINTEL, kAllocateFor<Memory::kShared>);
  HOOK_EXTENSION(clHostMemAllocINTEL, [](auto& call, cl_context context, auto properties, size_t bytes, auto... rest) {
    return allocate({bytes, Memory::kPinned}, nullptr, call, context, properties, bytes, rest...);
  });
  HOOK_EXTENSION(clMemFreeINTEL, kFree);
  HOOK_EXTENSION(clMemBlockingFreeINTEL, kFree);
}

}  // namespace zescope::opencl_tracer
