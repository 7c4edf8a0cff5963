// The part of the tracer that keeps up with the kernels, lists, queues and contexts that the program makes.

#include <cerrno>

#include "tracer/tracer.h"

namespace zescope::tracer {

LaunchRecord Tracer::describeKernel(ze_kernel_handle_t handle, const ze_group_count_t* groups) {
  const auto& [name, size] = kernels_[handle];
  const auto [x, y, z] = groups ? *groups : ze_group_count_t{};
  return {.type = RecordType::kKernel, .name = name, .groupCount = {x, y, z}, .groupSize = {size.x, size.y, size.z}};
}

LaunchRecord Tracer::describeCopy(ListHandle handle, const void* from, const void* to, size_t size) {
  const List* list = lookUp(lists_, handle);
  return {
      .type = RecordType::kCopy, .name = list ? names_.ofCopy(list->resources.context, from, to) : 0, .bytes = size};
}

LaunchRecord Tracer::describeOther(RecordType type, const char* name, size_t size) {
  return {.type = type, .name = names_.ofOther(name), .bytes = size};
}

void Tracer::addQueue(const void* handle, ze_context_handle_t context, ze_device_handle_t deviceHandle,
                      const ze_command_queue_desc_t& desc) {
  Resources& resources = resourcesOf(context, deviceHandle);
  const Device& device = resources.device;
  const std::string engine = std::string(device.computes(desc.ordinal) ? "compute " : "copy ") +
                             std::to_string(desc.ordinal) + "." + std::to_string(desc.index);
  const uint32_t id =
      log.define(RecordType::kQueue, device.place.card + "\n" + std::to_string(device.place.tile) + "\n" +
                                         device.properties.name + "\n" + engine + "\n" + program_invocation_short_name);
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
