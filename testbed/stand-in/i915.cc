#include <drm/i915_drm.h>

#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "drivers.h"
#include "machine.h"
#include "memory.h"
#include "queues.h"

namespace stand_in {

namespace {

/** How many unfinished batches use each buffer. */
class BusyBuffers {
 public:
  void add(const std::vector<uint32_t>& handles, int change) {
    const std::scoped_lock lock(mutex_);
    for (const uint32_t handle : handles) batches_[handle] += change;
  }

  bool isIdle(uint32_t handle) {
    const std::scoped_lock lock(mutex_);
    return batches_[handle] == 0;
  }

 private:
  std::mutex mutex_;
  std::map<uint32_t, int> batches_;
};

int parameter(drm_i915_getparam& request) {
  constexpr int kScheduler = I915_SCHEDULER_CAP_ENABLED | I915_SCHEDULER_CAP_PRIORITY | I915_SCHEDULER_CAP_PREEMPTION;
  constexpr std::pair<int, int> kValues[] = {
      {I915_PARAM_CHIPSET_ID, 0x9a49},
      {I915_PARAM_REVISION, 1},
      {I915_PARAM_HAS_EXEC_SOFTPIN, 1},
      {I915_PARAM_EU_TOTAL, 96},
      {I915_PARAM_SUBSLICE_TOTAL, 6},
      {I915_PARAM_HAS_SCHEDULER, kScheduler},
      {I915_PARAM_CS_TIMESTAMP_FREQUENCY, kTicksPerSecond},
  };
  for (const auto& [name, value] : kValues) {
    if (name == request.param) return *request.value = value, 0;
  }
  return fail(EINVAL);
}

/** Each item fails by itself, with the error in its length. */
int query(const drm_i915_query& request) {
  const struct {
    uint32_t count = 3, reserved[3] = {};
    drm_i915_engine_info engines[3] = {
        {{I915_ENGINE_CLASS_RENDER}}, {{I915_ENGINE_CLASS_COPY}}, {{I915_ENGINE_CLASS_VIDEO}}};
  } answer;
  constexpr int kSize = sizeof answer;
  for (auto& item : std::span(reinterpret_cast<drm_i915_query_item*>(request.items_ptr), request.num_items)) {
    const bool isValid = item.query_id == DRM_I915_QUERY_ENGINE_INFO && (item.length == 0 || item.length >= kSize);
    if (isValid && item.length > 0) memcpy(reinterpret_cast<void*>(item.data_ptr), &answer, kSize);
    item.length = isValid ? kSize : -EINVAL;
  }
  return 0;
}

int contextParameter(drm_i915_gem_context_param& request) {
  if (request.param == I915_CONTEXT_PARAM_GTT_SIZE) return request.value = uint64_t{1} << 48, 0;
  if (request.param == I915_CONTEXT_PARAM_VM) return request.value = 1, 0;
  return fail(EINVAL);
}

/** The driver pins each buffer at an address of its choice, and lists the batch last. */
int execute(const drm_i915_gem_execbuffer2& request) {
  const std::span objects(reinterpret_cast<const drm_i915_gem_exec_object2*>(request.buffers_ptr),
                          request.buffer_count);
  std::vector<uint32_t> handles;
  for (const auto& object : objects) {
    if (!memory::exists(object.handle)) return fail(ENOENT);
    memory::bind(object.offset, memory::sizeOf(object.handle), object.handle, 0);
    handles.push_back(object.handle);
  }
  const uint32_t context = request.rsvd1 & I915_EXEC_CONTEXT_ID_MASK;
  if (!queues::exists(context)) return fail(ENOENT);
  global<BusyBuffers>().add(handles, 1);
  queues::submit(context, objects.back().offset + request.batch_start_offset,
                 [handles] { global<BusyBuffers>().add(handles, -1); });
  return 0;
}

int wait(const drm_i915_gem_wait& request) {
  const auto isIdle = [&] { return global<BusyBuffers>().isIdle(request.bo_handle); };
  return queues::waitUntil(isIdle, request.timeout_ns) ? 0 : fail(ETIME);
}

}  // namespace

int i915Ioctl(uint32_t request, void* argument) {
  static std::atomic<uint32_t> nextVm = 1;
  switch (request) {
    case DRM_IOCTL_I915_GETPARAM:
      return parameter(*static_cast<drm_i915_getparam*>(argument));
    case DRM_IOCTL_I915_QUERY:
      return query(*static_cast<drm_i915_query*>(argument));
    case DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM:
      return contextParameter(*static_cast<drm_i915_gem_context_param*>(argument));
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT:
      if (hasFault("wedged")) return fail(EIO);
      static_cast<drm_i915_gem_context_create_ext*>(argument)->ctx_id = queues::create();
      return 0;
    case DRM_IOCTL_I915_GEM_CONTEXT_DESTROY:
      return queues::destroy(static_cast<drm_i915_gem_context_destroy*>(argument)->ctx_id) ? 0 : fail(ENOENT);
    case DRM_IOCTL_I915_GEM_VM_CREATE:
      static_cast<drm_i915_gem_vm_control*>(argument)->vm_id = nextVm++;
      return 0;
    case DRM_IOCTL_I915_GEM_USERPTR: {
      auto& buffer = *static_cast<drm_i915_gem_userptr*>(argument);
      buffer.handle = memory::adopt(reinterpret_cast<void*>(buffer.user_ptr), buffer.user_size);
      return 0;
    }
    case DRM_IOCTL_I915_GEM_CREATE: {
      auto& buffer = *static_cast<drm_i915_gem_create*>(argument);
      buffer.handle = memory::create(buffer.size);
      return buffer.handle ? 0 : fail(ENOMEM);
    }
    // A wedged i915 refuses only new work.
    case DRM_IOCTL_I915_GEM_EXECBUFFER2:
      return hasFault("wedged") ? fail(EIO) : execute(*static_cast<drm_i915_gem_execbuffer2*>(argument));
    case DRM_IOCTL_I915_GEM_WAIT:
      return wait(*static_cast<drm_i915_gem_wait*>(argument));
    case DRM_IOCTL_I915_REG_READ:
      static_cast<drm_i915_reg_read*>(argument)->val = ticks() % (uint64_t{1} << 36);
      return 0;
    case DRM_IOCTL_I915_GEM_VM_DESTROY:
    case DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM:
    case DRM_IOCTL_I915_GEM_SET_DOMAIN:
    case DRM_IOCTL_I915_GET_RESET_STATS:
      return 0;
    default:
      return drmIoctl("i915", request, argument);
  }
}

}  // namespace stand_in
