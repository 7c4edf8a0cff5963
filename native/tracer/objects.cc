// The part of the tracer that keeps up with the kernels, lists, queues and contexts that the program makes.

#include "tracer/tracer.h"

namespace zescope::tracer {

namespace {

Memory memoryAt(ze_context_handle_t context, const void* pointer) {
  ze_memory_allocation_properties_t properties{.stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  ZE_TRY(zeMemGetAllocProperties, context, pointer, &properties, nullptr);
  if (properties.type == ZE_MEMORY_TYPE_DEVICE) return Memory::kDevice;
  if (properties.type == ZE_MEMORY_TYPE_SHARED) return Memory::kShared;
  return properties.type == ZE_MEMORY_TYPE_HOST ? Memory::kPinned : Memory::kPageable;
}

}  // namespace

LaunchRecord Tracer::describeKernel(ze_kernel_handle_t handle, const ze_group_count_t* groups) {
  hostCall.kernel = handle;
  return kernels.describe(handle, groups);
}

LaunchRecord Tracer::describeCopy(ListHandle handle, const void* from, const void* to, size_t size) {
  const List* list = lookUp(lists_, handle);
  if (!list) return {.type = RecordType::kCopy};
  const auto context = list->resources.context;
  return {
      .type = RecordType::kCopy, .name = names.ofCopy(memoryAt(context, from), memoryAt(context, to)), .bytes = size};
}

LaunchRecord Tracer::describeFill(size_t size) {
  return {.type = RecordType::kCopy, .name = names.ofFill(), .bytes = size};
}

LaunchRecord Tracer::describeOther(RecordType type, const char* name, size_t size) {
  return {.type = type, .name = names.ofOther(name), .bytes = size};
}

void Tracer::addAllocation(const void* memory, ze_context_handle_t context, ze_device_handle_t device, size_t size) {
  hostCall.bytes = size;
  if (device) allocations.add(memory, numberOf(deviceOf(device)), size, context);
}

uint32_t Tracer::numberOf(const Device& device) {
  return log.device(device.place.card, device.place.tile, device.properties.name);
}

uint32_t Tracer::correlate(const Queue& queue) {
  if (queue.synchronous) hostCall.role = Role::kWait;
  if (!hostCall.correlation) hostCall.correlation = log.nextCorrelation();
  return hostCall.correlation;
}

void Tracer::addQueue(const void* handle, ze_context_handle_t context, ze_device_handle_t deviceHandle,
                      const ze_command_queue_desc_t& desc) {
  Resources& resources = resourcesOf(context, deviceHandle);
  const Device& device = resources.device;
  const std::string engine = std::string(device.computes(desc.ordinal) ? "compute " : "copy ") +
                             std::to_string(desc.ordinal) + "." + std::to_string(desc.index);
  const uint32_t id = log.queue(numberOf(device), engine);
  const bool synchronous = desc.mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS, inOrder = desc.flags & kInOrderQueue;
  queues_[handle] = std::make_shared<Queue>(Queue{resources, id, desc.ordinal, synchronous, inOrder});
}

void Tracer::addImmediateList(ListHandle list, ze_context_handle_t context, ze_device_handle_t device,
                              const ze_command_queue_desc_t& desc) {
  addQueue(list, context, device, desc);
  const auto& queue = queues_[list];
  lists_.emplace(list, List{list, queue->resources, queue->inOrder, queue});
}

void Tracer::addRegularList(ListHandle list, ze_context_handle_t context, ze_device_handle_t device,
                            const ze_command_list_desc_t& desc) {
  lists_.emplace(list, List{list, resourcesOf(context, device), (desc.flags & kInOrderList) != 0});
  resetList(list);
}

void Tracer::resetList(ListHandle handle) {
  List* list = lookUp(lists_, handle);
  if (!list || list->queue) return;
  beforeChange(handle);
  list->sequence = std::make_shared<Sequence>(Sequence{list->resources});
  list->nextMutability.reset();
}

void Tracer::removeList(ListHandle handle) {
  beforeChange(handle);
  removeQueue(handle);
  lists_.erase(handle);
}

void Tracer::removeQueue(const void* handle) {
  if (const auto* queue = lookUp(queues_, handle)) collector.settle(**queue);
  queues_.erase(handle);
}

void Tracer::removeContext(ze_context_handle_t context) {
  allocations.removeAllOf(context);
  std::erase_if(lists_, [&](const auto& entry) { return entry.second.resources.context == context; });
  std::erase_if(graphs_, [&](const auto& entry) { return entry.second->resources.context == context; });
  std::erase_if(queues_, [&](const auto& entry) {
    if (entry.second->resources.context != context) return false;
    collector.settle(*entry.second);
    return true;
  });
  std::erase_if(resources_, [&](const auto& entry) {
    if (entry.second->context != context) return false;
    collector.settle(*entry.second);
    entry.second->close();
    return true;
  });
}

void Tracer::afterIdle(const void* handle, uint64_t waitBeganNs) {
  collector.collect();
  if (const auto* queue = lookUp(queues_, handle)) collector.settle(**queue, waitBeganNs);
}

bool Tracer::poll() {
  bool more = collector.poll(mutex);
  for (Resources& resources : allResources_) more |= resources.prepareEvents(mutex);
  // It takes too long for a round that the device is waiting for.
  if (const auto part = collector.holdsDeviceBack() ? std::span<char>() : log.partAhead(); !part.empty()) {
    const Unlocked unlocked(mutex);
    Log::faultIn(part);
    more = true;
  }
  return more;
}

void Tracer::finish() {
  collector.finish();
  for (Resources& resources : allResources_) resources.eventPools.stop();
  log.end();
}

Resources& Tracer::resourcesOf(ze_context_handle_t context, ze_device_handle_t handle) {
  Device& device = deviceOf(handle);
  Resources*& resources = resources_[{context, handle}];
  if (!resources) resources = &allResources_.emplace_back(context, device, log, collector.needed);
  return *resources;
}

}  // namespace zescope::tracer
