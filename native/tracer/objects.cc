// The part of the tracer that keeps up with the objects that the program makes and destroys.

#include <algorithm>
#include <cerrno>

#include "tracer/tracer.h"

namespace zescope::tracer {

void Tracer::addKernel(ze_kernel_handle_t kernel, const char* name) {
  if (const auto number = names_.ofKernel(name)) kernels_[kernel] = {*number};
}

void Tracer::setGroupSize(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z) {
  if (Kernel* kernel = lookUp(kernels_, handle)) *kernel = {kernel->name, {x, y, z}};
}

std::optional<LaunchRecord> Tracer::describeKernel(ze_kernel_handle_t handle, const ze_group_count_t* groups) {
  const Kernel* kernel = lookUp(kernels_, handle);
  if (!kernel) return std::nullopt;
  const auto [x, y, z] = groups ? *groups : ze_group_count_t{};
  LaunchRecord record{.type = RecordType::kKernel, .name = kernel->name, .groupCount = {x, y, z}};
  std::ranges::copy(kernel->groupSize, record.groupSize);
  return record;
}

std::optional<LaunchRecord> Tracer::describeCopy(ze_command_list_handle_t handle, const void* from, const void* to,
                                                 size_t size) {
  const List* list = lookUp(lists_, handle);
  const auto name = list ? names_.ofCopy(list->supplies.context, from, to) : std::nullopt;
  if (!name) return std::nullopt;
  return LaunchRecord{.type = RecordType::kCopy, .name = *name, .bytes = size};
}

std::optional<LaunchRecord> Tracer::describeOther(RecordType type, const char* text, size_t size) {
  const auto name = names_.ofOther(text);
  if (!name) return std::nullopt;
  return LaunchRecord{.type = type, .name = *name, .bytes = size};
}

void Tracer::removePool(ze_event_pool_handle_t pool) {
  if (!timedPools_.erase(pool)) return;
  for (auto next = events_.begin(); next != events_.end();) {
    const Event& event = *next++->second;
    if (event.pool == pool) removeEvent(event.handle);
  }
}

void Tracer::addEvent(ze_event_handle_t event, ze_event_pool_handle_t pool) {
  if (!pool || timedPools_.contains(pool)) events_[event] = std::make_shared<Event>(Event{event, pool});
}

void Tracer::beforeHostReset(ze_event_handle_t handle) {
  const auto* event = lookUp(events_, handle);
  if (!event) return;
  if ((*event)->copiesAwaited > 0) collect();
  if ((*event)->awaited) collector_.settle(*(*event)->awaited);
}

void Tracer::removeEvent(ze_event_handle_t event) {
  beforeHostReset(event);
  events_.erase(event);
}

Queue& Tracer::addQueue(const void* handle, ze_context_handle_t context, ze_device_handle_t deviceHandle,
                        const ze_command_queue_desc_t& desc) {
  Device& device = deviceOf(deviceHandle);
  const std::string engine = std::string(device.computes(desc.ordinal) ? "compute " : "copy ") +
                             std::to_string(desc.ordinal) + "." + std::to_string(desc.index);
  const uint32_t id =
      log.define(RecordType::kQueue, device.place.card + "\n" + std::to_string(device.place.tile) + "\n" +
                                         device.properties.name + "\n" + engine + "\n" + program_invocation_short_name);
  const bool synchronous = desc.mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
  return queues_.emplace(handle, Queue{suppliesOf(context), device, id, synchronous}).first->second;
}

List& Tracer::addList(ze_command_list_handle_t list, ze_context_handle_t context, ze_device_handle_t deviceHandle,
                      uint32_t ordinal) {
  Device& device = deviceOf(deviceHandle);
  return lists_.emplace(list, List{suppliesOf(context), device, device.computes(ordinal)}).first->second;
}

void Tracer::setCapturing(ze_command_list_handle_t handle, bool capturing) {
  if (List* list = lookUp(lists_, handle)) list->capturing = capturing;
}

void Tracer::resetList(ze_command_list_handle_t handle) {
  List* list = lookUp(lists_, handle);
  if (!list) return;
  for (Command& command : list->commands) {
    if (Running* launch = command.event ? command.event->awaited : nullptr) {
      // The program's event may have moved on to a launch in another list.
      if (command.event->ours || command.query) collector_.settle(*launch);
    }
    if (!list->overlapped) command.release(list->supplies);
  }
  list->commands.clear();
  list->signallers.clear();
  list->resets.clear();
  list->worthWaitingFor = true;
  list->overlapped = false;
}

void Tracer::removeList(ze_command_list_handle_t list) {
  resetList(list);
  removeQueue(list);
  lists_.erase(list);
}

void Tracer::removeQueue(const void* handle) {
  if (Queue* queue = lookUp(queues_, handle)) collector_.settle(*queue);
  queues_.erase(handle);
}

void Tracer::removeContext(ze_context_handle_t context) {
  const Supplies* supplies = lookUp(contexts_, context);
  const auto isInside = [&](const auto& entry) { return &entry.second.supplies == supplies; };
  for (auto& entry : queues_) {
    if (isInside(entry)) collector_.settle(entry.second);
  }
  std::erase_if(lists_, isInside);
  std::erase_if(queues_, isInside);
  contexts_.erase(context);
}

Supplies& Tracer::suppliesOf(ze_context_handle_t context) {
  return contexts_.try_emplace(context, context, log).first->second;
}

Device& Tracer::deviceOf(ze_device_handle_t handle) {
  return devices_.try_emplace(handle, handle).first->second;
}

}  // namespace zescope::tracer
