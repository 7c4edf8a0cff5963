// Regular and immediate command lists, and what can be appended to them.

#include <level_zero/ze_ddi.h>

#include <bit>
#include <cstring>

#include "common/raw_clock.h"
#include "simulator/compute/kernel.h"
#include "simulator/compute/queue.h"

namespace zescope::sim {
namespace {

using List = ze_command_list_handle_t;
using EventHandle = ze_event_handle_t;

// Work that takes no time.
template <typename Action>
Work instant(Action action) {
  return [=] {
    action();
    return std::nullopt;
  };
}

std::vector<std::shared_ptr<Event>> eventsOf(uint32_t count, const EventHandle* handles) {
  std::vector<std::shared_ptr<Event>> events;
  for (uint32_t index = 0; index < count; index++) events.push_back(get<Event>(handles[index]));
  return events;
}

void zeCommandListCreate(ze_context_handle_t context, ze_device_handle_t device, const ze_command_list_desc_t* desc,
                         List* out) {
  const uint32_t ordinal = typed(desc, ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC).commandQueueGroupOrdinal;
  if (ordinal >= kOrdinals) reject("the device has no such queue group");
  give(out, *create<CommandList>(get<Context>(context), *get<Device>(device), ordinal));
}

void zeCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                  const ze_command_queue_desc_t* desc, List* out) {
  auto worker = std::make_unique<Worker>(*get<Device>(device), typed(desc, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC));
  const auto list = create<CommandList>(get<Context>(context), worker->device, desc->ordinal);
  list->immediate = std::move(worker);
  give(out, *list);
}

void zeCommandListDestroy(List handle) {
  if (get<CommandList>(handle)->executing) violation("the list is still executing");
  destroy<CommandList>(handle);
}

void zeCommandListClose(List handle) {
  const auto list = get<CommandList>(handle);
  const Exclusive exclusive(*list);
  list->closed = !list->immediate;
}

void zeCommandListReset(List handle) {
  const auto list = get<CommandList>(handle);
  const Exclusive exclusive(*list);
  if (list->executing) violation("the list is still executing");
  list->commands.clear();
  list->closed = false;
}

ze_result_t zeCommandListHostSynchronize(List handle, uint64_t timeoutNs) {
  const auto list = get<CommandList>(handle);
  if (!list->immediate) reject("the list is not immediate");
  return list->immediate->synchronize(timeoutNs);
}

// Commands run one after another, so a barrier has only its events to see to.
void zeCommandListAppendBarrier(List list, EventHandle signal, uint32_t waitCount, EventHandle* waits) {
  get<CommandList>(list)->append(instant([] {}), {signal, waitCount, waits});
}

void zeCommandListAppendSignalEvent(List list, EventHandle event) {
  sim::zeCommandListAppendBarrier(list, event, 0, nullptr);
}

void zeCommandListAppendWaitOnEvents(List list, uint32_t count, EventHandle* events) {
  sim::zeCommandListAppendBarrier(list, nullptr, count, events);
}

void zeCommandListAppendEventReset(List list, EventHandle handle) {
  get<CommandList>(list)->append(instant([event = get<Event>(handle)] { event->set(false); }));
}

void zeCommandListAppendMemoryPrefetch(List list, const void* pointer, size_t size) {
  get<CommandList>(list)->append(instant([region = Region(pointer, size)] { region.bytes(); }));
}

void appendTransfer(List handle, const char* name, size_t size, std::function<void()> move, Dependencies dependencies) {
  const auto list = get<CommandList>(handle);
  Launch launch{.copy = true, .bytes = size};
  copyText(launch.name, name);
  const auto timed = [move = std::move(move)] {
    const uint64_t startNs = rawClockNs();
    move();
    return rawClockNs() - startNs;
  };
  list->append([=, device = &list->device] { return runLogged(*device, launch, timed); }, dependencies);
}

void zeCommandListAppendMemoryCopy(List list, void* target, const void* source, size_t size, EventHandle signal,
                                   uint32_t waitCount, EventHandle* waits) {
  const Region to(target, size), from(source, size);
  const auto copy = [=] { std::memmove(to.bytes().data(), from.bytes().data(), size); };
  appendTransfer(list, "copy", size, copy, {signal, waitCount, waits});
}

void zeCommandListAppendMemoryFill(List list, void* target, const void* patternBytes, size_t patternSize, size_t size,
                                   EventHandle signal, uint32_t waitCount, EventHandle* waits) {
  if (!std::has_single_bit(patternSize))
    reject("the pattern's size is not a power of two", ZE_RESULT_ERROR_INVALID_SIZE);
  const std::string pattern(static_cast<const char*>(patternBytes), patternSize);
  const auto fill = [=, to = Region(target, size)] {
    const auto bytes = to.bytes();
    for (size_t index = 0; index < size; index++) bytes[index] = pattern[index & (patternSize - 1)];
  };
  appendTransfer(list, "fill", size, fill, {signal, waitCount, waits});
}

void zeCommandListAppendWriteGlobalTimestamp(List handle, uint64_t* target, EventHandle signal, uint32_t waitCount,
                                             EventHandle* waits) {
  const auto list = get<CommandList>(handle);
  const auto write = [card = list->card, to = Region(target, sizeof *target)] {
    const uint64_t ticks = lowBits(ticksNow(card), deviceTimestampBits());
    std::memcpy(to.bytes().data(), &ticks, sizeof ticks);
  };
  list->append(instant(write), {signal, waitCount, waits});
}

void zeCommandListAppendQueryKernelTimestamps(List list, uint32_t count, EventHandle* handles, void* target,
                                              const size_t* offsets, EventHandle signal, uint32_t waitCount,
                                              EventHandle* waits) {
  constexpr size_t kSize = sizeof(ze_kernel_timestamp_result_t);
  std::vector<Region> places;
  for (uint32_t index = 0; index < count; index++) {
    places.emplace_back(static_cast<uint8_t*>(target) + (offsets ? offsets[index] : index * kSize), kSize);
  }
  const auto write = [places, events = eventsOf(count, handles)] {
    for (size_t index = 0; index < events.size(); index++) {
      const auto timestamps = events[index]->timestamps();
      std::memcpy(places[index].bytes().data(), &timestamps, kSize);
    }
  };
  get<CommandList>(list)->append(instant(write), {signal, waitCount, waits});
}

void zeCommandListAppendLaunchKernel(List handle, ze_kernel_handle_t kernel, const ze_group_count_t* groups,
                                     EventHandle signal, uint32_t waitCount, EventHandle* waits) {
  const auto list = get<CommandList>(handle);
  list->requireCompute();
  const Sizes groupCount = {groups->groupCountX, groups->groupCountY, groups->groupCountZ};
  list->append(prepareLaunch(kernel, list->device, groupCount), {signal, waitCount, waits});
}

void zeCommandListAppendLaunchKernelWithArguments(List list, ze_kernel_handle_t kernel, ze_group_count_t groups,
                                                  Sizes groupSize, void** arguments, const void*, EventHandle signal,
                                                  uint32_t waitCount, EventHandle* waits) {
  setAll(kernel, groupSize, arguments);
  sim::zeCommandListAppendLaunchKernel(list, kernel, &groups, signal, waitCount, waits);
}

void zeCommandListImmediateAppendCommandListsExp(List handle, uint32_t count, List* handles, EventHandle signal,
                                                 uint32_t waitCount, EventHandle* waits) {
  const auto immediate = get<CommandList>(handle);
  if (!immediate->immediate) reject("the list is not immediate");
  sim::zeCommandListAppendWaitOnEvents(handle, waitCount, waits);
  execute(*immediate->immediate, immediate->ordinal, {handles, count});
  sim::zeCommandListAppendSignalEvent(handle, signal);
}

}  // namespace

void CommandList::requireCompute() const {
  if (ordinal != kComputeOrdinal) reject("the list is a copy engine's", ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE);
}

void CommandList::append(Work work, Dependencies dependencies) {
  const Exclusive exclusive(*this);
  if (closed) reject("the list is closed");
  auto command = [work = std::move(work), card = card, waits = eventsOf(dependencies.waitCount, dependencies.waits),
                  signal = dependencies.signal ? get<Event>(dependencies.signal) : nullptr] {
    for (const auto& event : waits) event->wait(UINT64_MAX);
    const std::optional<Span> span = work();
    if (!signal) return;
    const uint64_t now = span ? 0 : ticksNow(card);
    signal->signal(span.value_or(Span{now, now}));
  };
  if (!immediate) return commands.push_back(std::move(command));
  requirePresent(card);
  immediate->submit(std::move(command));
}

SIM_TABLE(zeGetCommandList, ze_command_list_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeCommandListCreate);
  table->pfnCreateImmediate = SIM_ENTRY(zeCommandListCreateImmediate);
  table->pfnDestroy = SIM_ENTRY(zeCommandListDestroy);
  table->pfnClose = SIM_ENTRY(zeCommandListClose);
  table->pfnReset = SIM_ENTRY(zeCommandListReset);
  table->pfnAppendBarrier = SIM_ENTRY(zeCommandListAppendBarrier);
  table->pfnAppendSignalEvent = SIM_ENTRY(zeCommandListAppendSignalEvent);
  table->pfnAppendWaitOnEvents = SIM_ENTRY(zeCommandListAppendWaitOnEvents);
  table->pfnAppendEventReset = SIM_ENTRY(zeCommandListAppendEventReset);
  table->pfnAppendMemoryPrefetch = SIM_ENTRY(zeCommandListAppendMemoryPrefetch);
  table->pfnAppendMemoryCopy = SIM_ENTRY(zeCommandListAppendMemoryCopy);
  table->pfnAppendMemoryFill = SIM_ENTRY(zeCommandListAppendMemoryFill);
  table->pfnAppendWriteGlobalTimestamp = SIM_ENTRY(zeCommandListAppendWriteGlobalTimestamp);
  table->pfnAppendQueryKernelTimestamps = SIM_ENTRY(zeCommandListAppendQueryKernelTimestamps);
  table->pfnAppendLaunchKernel = SIM_ENTRY(zeCommandListAppendLaunchKernel);
  if (offers(version, 6)) setSlot(table, 28, SIM_ENTRY(zeCommandListHostSynchronize));
  if (offers(version, 14)) setSlot(table, 37, SIM_ENTRY(zeCommandListAppendLaunchKernelWithArguments));
}

SIM_TABLE(zeGetCommandListExp, void) {
  if (offers(version, 9)) setSlot(table, 1, SIM_ENTRY(zeCommandListImmediateAppendCommandListsExp));
}

}  // namespace zescope::sim
