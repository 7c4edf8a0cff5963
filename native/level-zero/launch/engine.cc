#include "level-zero/launch/engine.h"

#include <algorithm>

#include "level-zero/newer_api.h"

namespace zescope::launch {
namespace {

uint32_t computeOrdinal(ze_device_handle_t device) {
  const auto groups = ze::enumerate<ze_command_queue_group_properties_t>(
      [&](auto count, auto items) { ZE_CALL(zeDeviceGetCommandQueueGroupProperties, device, count, items); },
      {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES});
  const auto found = std::ranges::find_if(
      groups, [](const auto& group) { return (group.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) != 0; });
  if (found == groups.end()) throw std::runtime_error("The device has no compute engine");
  return found - groups.begin();
}

}  // namespace

Limits limitsOf(const ze::Device& device) {
  Limits limits{{ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES}, {ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES}};
  // A driver that cannot say has no images.
  ZE_TRY(zeDeviceGetImageProperties, device.handle, &limits.images);
  ZE_CALL(zeDeviceGetComputeProperties, device.handle, &limits.compute);
  ze_device_module_properties_t modules{ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
  ZE_CALL(zeDeviceGetModuleProperties, device.handle, &modules);
  limits.modules = modules.flags;
  const auto memories = ze::enumerate<ze_device_memory_properties_t>(
      [&](auto count, auto items) { ZE_CALL(zeDeviceGetMemoryProperties, device.handle, count, items); },
      {ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES});
  for (const auto& memory : memories) limits.memoryBytes += memory.totalSize;
  ze::newer::DeviceIpVersion ip;
  ze_eu_count_ext_t count{ZE_STRUCTURE_TYPE_EU_COUNT_EXT, &ip};
  ze_device_properties_t core{ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, &count};
  ZE_CALL(zeDeviceGetProperties, device.handle, &core);
  // The product of the levels' sizes is too high where slices differ, so it is only a fallback.
  limits.eus =
      count.numTotalEUs ? count.numTotalEUs : core.numSlices * core.numSubslicesPerSlice * core.numEUsPerSubslice;
  limits.ipVersion = ip.ipVersion;
  return limits;
}

Engine::Engine(ze::Device device) : device_(std::move(device)) {
  const ze_context_desc_t context{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ZE_CALL(zeContextCreate, device_.driver, &context, context_.out());
  const uint32_t ordinal = computeOrdinal(device_.handle);
  const ze_command_queue_desc_t queue{
      .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .ordinal = ordinal, .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
  ZE_CALL(zeCommandQueueCreate, context_.get(), device_.handle, &queue, queue_.out());
  const ze_command_list_desc_t list{.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, .commandQueueGroupOrdinal = ordinal};
  ZE_CALL(zeCommandListCreate, context_.get(), device_.handle, &list, list_.out());
}

void Engine::run(const std::function<void(ze_command_list_handle_t)>& append) {
  // Emptied afterwards, not before: a list pins the host memory that its copies name.
  struct Emptier {
    ze_command_list_handle_t list;
    ~Emptier() { ZE_TRY(zeCommandListReset, list); }
  } scope{list_.get()};
  append(scope.list);
  ZE_CALL(zeCommandListClose, scope.list);
  ZE_CALL(zeCommandQueueExecuteCommandLists, queue_.get(), 1, &scope.list, nullptr);
  // A kernel that never ends is the supervisor's to stop, by ending this process.
  ZE_CALL(zeCommandQueueSynchronize, queue_.get(), UINT64_MAX);
}

void Engine::copy(void* target, const void* source, size_t bytes) {
  if (bytes == 0) return;
  run([&](auto list) { ZE_CALL(zeCommandListAppendMemoryCopy, list, target, source, bytes, nullptr, 0, nullptr); });
}

HostEvent::HostEvent(const Engine& engine, ze_event_pool_flags_t flags) {
  const ze_event_pool_desc_t pool{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, flags | ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                  1};
  auto* device = engine.device().handle;
  ZE_CALL(zeEventPoolCreate, engine.context(), &pool, 1, &device, pool_.out());
  const ze_event_desc_t event{
      .stype = ZE_STRUCTURE_TYPE_EVENT_DESC, .signal = ZE_EVENT_SCOPE_FLAG_HOST, .wait = ZE_EVENT_SCOPE_FLAG_HOST};
  ZE_CALL(zeEventCreate, pool_.get(), &event, event_.out());
}

Buffer::Buffer(const Engine& engine, size_t bytes) : context_(engine.context()), bytes_(bytes) {
  // That of OpenCL C's largest type, long16.
  constexpr size_t kAlignment = 128;
  const ze_device_mem_alloc_desc_t desc{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  ZE_CALL(zeMemAllocDevice, context_, &desc, std::max<size_t>(bytes, 1), kAlignment, engine.device().handle, &address_);
}

Buffer::~Buffer() {
  ZE_TRY(zeMemFree, context_, address_);
}

uint8_t* Buffer::at(size_t offset, size_t length) const {
  if (offset > bytes_ || length > bytes_ - offset) throw std::out_of_range("The range is outside the buffer");
  return static_cast<uint8_t*>(address_) + offset;
}

}  // namespace zescope::launch
