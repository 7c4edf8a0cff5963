#pragma once

// The Level Zero objects of the traced test program.

#include <functional>
#include <vector>

#include "level-zero/handle.h"

namespace zescope::testing {

using List = ze_command_list_handle_t;
using Event = ze_event_handle_t;

enum Kernel { kIncrement, kScale, kStencil };
constexpr uint32_t kGroupSize = 32;
constexpr uint32_t kCopyEngine = 1;

// The cards, or if `divided` their tiles where they have any.
inline std::vector<std::pair<ze_driver_handle_t, ze_device_handle_t>> findDevices(bool divided) {
  ZE_CALL(zeInit, 0);
  std::vector<std::pair<ze_driver_handle_t, ze_device_handle_t>> found;
  for (auto driver : ze::enumerate<ze_driver_handle_t>([](auto n, auto items) { ZE_CALL(zeDriverGet, n, items); })) {
    for (auto card :
         ze::enumerate<ze_device_handle_t>([&](auto n, auto items) { ZE_CALL(zeDeviceGet, driver, n, items); })) {
      auto tiles = ze::enumerate<ze_device_handle_t>(
          [&](auto n, auto items) { ZE_CALL(zeDeviceGetSubDevices, card, n, items); });
      if (tiles.empty() || !divided) tiles = {card};
      for (auto tile : tiles) found.emplace_back(driver, tile);
    }
  }
  return found;
}

inline void execute(ze_command_queue_handle_t queue, std::vector<List> lists, ze_fence_handle_t fence = nullptr) {
  ZE_CALL(zeCommandQueueExecuteCommandLists, queue, lists.size(), lists.data(), fence);
}

// A context on one device, with the kernels of kernels.cl, which all add to `*count`.
class Gpu {
 public:
  Gpu(std::pair<ze_driver_handle_t, ze_device_handle_t> place, const std::string& spirv)
      : driver(place.first), device(place.second) {
    const ze_context_desc_t contextDesc{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ZE_CALL(zeContextCreate, place.first, &contextDesc, &context);
    cleanups_.push_back([this] { ZE_TRY(zeContextDestroy, context); });
    const ze_host_mem_alloc_desc_t hostDesc{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    const ze_device_mem_alloc_desc_t deviceDesc{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    ZE_CALL(zeMemAllocHost, context, &hostDesc, kBytes, 64, reinterpret_cast<void**>(&count));
    ZE_CALL(zeMemAllocDevice, context, &deviceDesc, kBytes, 64, device, &deviceMemory);
    cleanups_.push_back([this] { ZE_TRY(zeMemFree, context, count), ZE_TRY(zeMemFree, context, deviceMemory); });
    *count = 0;
    build(spirv);
  }

  ~Gpu() {
    for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
  }

  List immediateList(uint32_t ordinal = 0, ze_command_queue_mode_t mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
                     uint32_t flags = 0) {
    const ze_command_queue_desc_t desc{
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .ordinal = ordinal, .flags = flags, .mode = mode};
    List list;
    ZE_CALL(zeCommandListCreateImmediate, context, device, &desc, &list);
    cleanups_.push_back([=] { ZE_TRY(zeCommandListDestroy, list); });
    return list;
  }

  List regularList(uint32_t flags = 0, const void* extension = nullptr) {
    const ze_command_list_desc_t desc{ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, extension, 0, flags};
    List list;
    ZE_CALL(zeCommandListCreate, context, device, &desc, &list);
    cleanups_.push_back([=] { ZE_TRY(zeCommandListDestroy, list); });
    return list;
  }

  ze_command_queue_handle_t queue() {
    const ze_command_queue_desc_t desc{.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                       .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    ze_command_queue_handle_t queue;
    ZE_CALL(zeCommandQueueCreate, context, device, &desc, &queue);
    cleanups_.push_back([=] { ZE_TRY(zeCommandQueueDestroy, queue); });
    return queue;
  }

  Event event(ze_event_pool_flags_t flags = 0, const void* extension = nullptr) {
    const ze_event_pool_desc_t poolDesc{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, extension,
                                        ZE_EVENT_POOL_FLAG_HOST_VISIBLE | flags, 1};
    const ze_event_desc_t desc{.stype = ZE_STRUCTURE_TYPE_EVENT_DESC, .signal = ZE_EVENT_SCOPE_FLAG_HOST};
    ze_event_pool_handle_t pool;
    Event event;
    ZE_CALL(zeEventPoolCreate, context, &poolDesc, 0, nullptr, &pool);
    ZE_CALL(zeEventCreate, pool, &desc, &event);
    cleanups_.push_back([=] { ZE_TRY(zeEventDestroy, event), ZE_TRY(zeEventPoolDestroy, pool); });
    return event;
  }

  void launch(List list, Kernel kernel, uint32_t groups, Event signal = nullptr, Event wait = nullptr) {
    const ze_group_count_t groupCount{groups, 1, 1};
    ZE_CALL(zeCommandListAppendLaunchKernel, list, kernels_[kernel], &groupCount, signal, wait ? 1 : 0,
            wait ? &wait : nullptr);
  }

  ze_kernel_handle_t handleOf(Kernel kernel) const { return kernels_[kernel]; }

  // Waits for all that is in an immediate list, in the way that any loader can.
  void finish(List list) {
    const Event done = event();
    ZE_CALL(zeCommandListAppendBarrier, list, done, 0, nullptr);
    ZE_CALL(zeEventHostSynchronize, done, UINT64_MAX);
  }

  static constexpr size_t kBytes = 4096;
  const ze_driver_handle_t driver;
  const ze_device_handle_t device;
  ze_context_handle_t context;
  int* count;
  void* deviceMemory;

 private:
  void build(const std::string& spirv) {
    const ze_module_desc_t desc{ZE_STRUCTURE_TYPE_MODULE_DESC,
                                nullptr,
                                ZE_MODULE_FORMAT_IL_SPIRV,
                                spirv.size(),
                                reinterpret_cast<const uint8_t*>(spirv.data()),
                                ""};
    ze_module_handle_t module;
    ZE_CALL(zeModuleCreate, context, device, &desc, &module, nullptr);
    cleanups_.push_back([=] { ZE_TRY(zeModuleDestroy, module); });
    for (const char* name : {"increment", "_Z5scaleIfEvPT_", "_ZTSN3app7StencilE"}) {
      const ze_kernel_desc_t kernelDesc{.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
      ze_kernel_handle_t kernel;
      ZE_CALL(zeKernelCreate, module, &kernelDesc, &kernel);
      cleanups_.push_back([=] { ZE_TRY(zeKernelDestroy, kernel); });
      ZE_CALL(zeKernelSetGroupSize, kernel, kGroupSize, 1, 1);
      ZE_CALL(zeKernelSetArgumentValue, kernel, 0, sizeof count, &count);
      kernels_.push_back(kernel);
    }
  }

  std::vector<ze_kernel_handle_t> kernels_;
  std::vector<std::function<void()>> cleanups_;
};

}  // namespace zescope::testing
