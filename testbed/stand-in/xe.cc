#include <drm/xe_drm.h>

#include <atomic>
#include <ctime>
#include <span>
#include <vector>

#include "command_streamer.h"
#include "drivers.h"
#include "machine.h"
#include "memory.h"
#include "queues.h"

namespace stand_in {

namespace {

std::vector<drm_xe_sync> userFences(uint64_t syncs, uint32_t count) {
  const auto* const first = reinterpret_cast<const drm_xe_sync*>(syncs);
  for (const auto& sync : std::span(first, count)) {
    if (sync.type != DRM_XE_SYNC_TYPE_USER_FENCE) unsupported("the sync type", sync.type);
  }
  return {first, first + count};
}

std::atomic_ref<uint64_t> userWord(uint64_t address) {
  return std::atomic_ref(*reinterpret_cast<uint64_t*>(address));
}

int createBuffer(drm_xe_gem_create& request) {
  if (request.handle || !request.placement || !request.size || request.size % 4096) return fail(EINVAL);
  request.handle = memory::create(request.size);
  return request.handle ? 0 : fail(ENOMEM);
}

int mappingOffset(drm_xe_gem_mmap_offset& request) {
  // A write to that page orders the earlier ones on the bus. Here any page will do.
  const uint32_t handle = request.flags & DRM_XE_MMAP_OFFSET_FLAG_PCI_BARRIER ? memory::create(4096) : request.handle;
  if (!memory::exists(handle)) return fail(ENOENT);
  request.offset = memory::mappingOffset(handle);
  return 0;
}

int bind(const drm_xe_vm_bind& request) {
  const auto* const first =
      request.num_binds == 1 ? &request.bind : reinterpret_cast<const drm_xe_vm_bind_op*>(request.vector_of_binds);
  for (const auto& op : std::span(first, request.num_binds)) {
    if (op.addr % 4096 || op.range % 4096) return fail(EINVAL);
    if (op.op == DRM_XE_VM_BIND_OP_MAP && op.obj) {
      if (!memory::exists(op.obj)) return fail(ENOENT);
      if (op.obj_offset + op.range > memory::sizeOf(op.obj)) return fail(EINVAL);
      memory::bind(op.addr, op.range, op.obj, op.obj_offset);
    } else if (op.op == DRM_XE_VM_BIND_OP_MAP_USERPTR) {
      memory::bindUserMemory(op.addr, op.range, reinterpret_cast<void*>(op.userptr));
    } else if (op.op == DRM_XE_VM_BIND_OP_UNMAP || op.op == DRM_XE_VM_BIND_OP_MAP) {
      memory::unbind(op.addr, op.range);
    } else if (op.op != DRM_XE_VM_BIND_OP_PREFETCH) {
      unsupported("the bind operation", op.op);
    }
  }
  // A bind's fence is at an address of the process, and an exec's at one of the GPU.
  for (const auto& fence : userFences(request.syncs, request.num_syncs)) userWord(fence.addr) = fence.timeline_value;
  return 0;
}

int execute(const drm_xe_exec& request) {
  if (request.num_batch_buffer != 1) return fail(EINVAL);
  const auto signal = [fences = userFences(request.syncs, request.num_syncs)] {
    for (const auto& fence : fences) store64(fence.addr, fence.timeline_value);
  };
  return queues::submit(request.exec_queue_id, request.address, signal) ? 0 : fail(ENOENT);
}

int waitForFence(const drm_xe_wait_user_fence& request) {
  if (request.op > DRM_XE_UFENCE_WAIT_OP_LTE || request.addr % 8) return fail(EINVAL);
  if (request.exec_queue_id && !queues::exists(request.exec_queue_id)) return fail(ENOENT);
  const auto holds = [&] {
    const uint64_t value = userWord(request.addr) & request.mask, wanted = request.value & request.mask;
    const bool comparisons[] = {value == wanted, value != wanted, value > wanted,
                                value >= wanted, value < wanted,  value <= wanted};
    return comparisons[request.op];
  };
  int64_t timeoutNs = request.timeout;
  if (timeoutNs >= 0 && request.flags & DRM_XE_UFENCE_WAIT_FLAG_ABSTIME)
    timeoutNs = std::max<int64_t>(0, timeoutNs - nowNs(CLOCK_MONOTONIC));
  return queues::waitUntil(holds, timeoutNs) ? 0 : fail(ETIME);
}

int queueProperty(drm_xe_exec_queue_get_property& request) {
  if (!queues::exists(request.exec_queue_id)) return fail(ENOENT);
  request.value = 0;
  return request.property == DRM_XE_EXEC_QUEUE_GET_PROPERTY_BAN ? 0 : fail(EINVAL);
}

}  // namespace

int xeIoctl(uint32_t request, void* argument) {
  // The kernel checks this before it looks at the request, so even the driver's name is refused.
  if (hasFault("wedged")) return fail(ECANCELED);
  static std::atomic<uint32_t> nextVm = 1;
  switch (request) {
    case DRM_IOCTL_XE_DEVICE_QUERY:
      return xeQuery(*static_cast<drm_xe_device_query*>(argument));
    case DRM_IOCTL_XE_GEM_CREATE:
      return createBuffer(*static_cast<drm_xe_gem_create*>(argument));
    case DRM_IOCTL_XE_GEM_MMAP_OFFSET:
      return mappingOffset(*static_cast<drm_xe_gem_mmap_offset*>(argument));
    case DRM_IOCTL_XE_VM_CREATE:
      static_cast<drm_xe_vm_create*>(argument)->vm_id = nextVm++;
      return 0;
    case DRM_IOCTL_XE_VM_DESTROY:
      return 0;
    case DRM_IOCTL_XE_VM_BIND:
      return bind(*static_cast<drm_xe_vm_bind*>(argument));
    case DRM_IOCTL_XE_EXEC_QUEUE_CREATE:
      static_cast<drm_xe_exec_queue_create*>(argument)->exec_queue_id = queues::create();
      return 0;
    case DRM_IOCTL_XE_EXEC_QUEUE_DESTROY:
      return queues::destroy(static_cast<drm_xe_exec_queue_destroy*>(argument)->exec_queue_id) ? 0 : fail(ENOENT);
    case DRM_IOCTL_XE_EXEC_QUEUE_GET_PROPERTY:
      return queueProperty(*static_cast<drm_xe_exec_queue_get_property*>(argument));
    case DRM_IOCTL_XE_EXEC:
      return execute(*static_cast<drm_xe_exec*>(argument));
    case DRM_IOCTL_XE_WAIT_USER_FENCE:
      return waitForFence(*static_cast<drm_xe_wait_user_fence*>(argument));
    case DRM_IOCTL_XE_OBSERVATION:
      return fail(ENODEV);
    default:
      return drmIoctl("xe", request, argument);
  }
}

}  // namespace stand_in
