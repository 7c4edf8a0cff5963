// What can be appended to a command list.

#include <level_zero/ze_ddi.h>

#include <bit>
#include <cstring>

#include "common/raw_clock.h"
#include "simulator/compute/command_list.h"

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

void zeCommandListAppendBarrier(List list, EventHandle signal, uint32_t waitCount, EventHandle* waits) {
  get<CommandList>(list)->appendBarrier({signal, waitCount, waits});
}

void zeCommandListAppendMemoryRangesBarrier(List list, uint32_t, const size_t*, const void**, EventHandle signal,
                                            uint32_t waitCount, EventHandle* waits) {
  sim::zeCommandListAppendBarrier(list, signal, waitCount, waits);
}

void zeCommandListAppendSignalEvent(List list, EventHandle event) {
  sim::zeCommandListAppendBarrier(list, event, 0, nullptr);
}

void zeCommandListAppendWaitOnEvents(List list, uint32_t count, EventHandle* events) {
  sim::zeCommandListAppendBarrier(list, nullptr, count, events);
}

void zeCommandListAppendEventReset(List list, EventHandle handle) {
  const auto event = get<Event>(handle);
  if (event->counterFlags) reject("the event is counter-based");
  const auto reset = instant([signal = event->asPlain(true)] { signal->set(false); });
  get<CommandList>(list)->append(Command{.work = reset, .resetsEvent = true});
}

void zeCommandListAppendMemoryPrefetch(List list, const void* pointer, size_t size) {
  get<CommandList>(list)->append(instant([region = Region(pointer, size)] { region.bytes(); }));
}

void zeCommandListAppendMemAdvise(List list, ze_device_handle_t, const void* pointer, size_t size, ze_memory_advice_t) {
  sim::zeCommandListAppendMemoryPrefetch(list, pointer, size);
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

void zeCommandListAppendMemoryCopyRegion(List list, void* target, const ze_copy_region_t* toBox, uint32_t toPitch,
                                         uint32_t toSlicePitch, const void* source, const ze_copy_region_t* fromBox,
                                         uint32_t fromPitch, uint32_t fromSlicePitch, EventHandle signal,
                                         uint32_t waitCount, EventHandle* waits) {
  const size_t width = fromBox->width, height = fromBox->height, depth = std::max(fromBox->depth, 1U);
  if (width * height == 0) reject("the region is empty");
  const auto rowsOf = [](ze_copy_region_t box, size_t pitch, size_t slicePitch) {
    return [=](size_t y, size_t z) { return box.originX + (box.originY + y) * pitch + (box.originZ + z) * slicePitch; };
  };
  const auto toRow = rowsOf(*toBox, toPitch, toSlicePitch), fromRow = rowsOf(*fromBox, fromPitch, fromSlicePitch);
  const Region to(target, toRow(height - 1, depth - 1) + width), from(source, fromRow(height - 1, depth - 1) + width);
  const auto copy = [=] {
    for (size_t z = 0; z < depth; z++) {
      for (size_t y = 0; y < height; y++) std::memmove(&to.bytes()[toRow(y, z)], &from.bytes()[fromRow(y, z)], width);
    }
  };
  appendTransfer(list, "copy", width * height * depth, copy, {signal, waitCount, waits});
}

void appendImageCopy(List list, ze_image_handle_t handle, const ze_image_region_t* given, const void* pointer,
                     bool toImage, Dependencies dependencies) {
  const auto image = get<Image>(handle);
  const auto region = image->regionOf(given);
  const size_t size = image->bytesIn(region);
  const auto copy = [=, memory = Region(pointer, size)] { image->copy(region, memory.bytes().data(), toImage); };
  appendTransfer(list, "copy", size, copy, dependencies);
}

void zeCommandListAppendImageCopyFromMemory(List list, ze_image_handle_t image, const void* source,
                                            const ze_image_region_t* region, EventHandle signal, uint32_t waitCount,
                                            EventHandle* waits) {
  appendImageCopy(list, image, region, source, true, {signal, waitCount, waits});
}

void zeCommandListAppendImageCopyToMemory(List list, void* target, ze_image_handle_t image,
                                          const ze_image_region_t* region, EventHandle signal, uint32_t waitCount,
                                          EventHandle* waits) {
  appendImageCopy(list, image, region, target, false, {signal, waitCount, waits});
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

void zeCommandListAppendMemoryCopyWithParameters(List list, void* target, const void* source, size_t size, const void*,
                                                 EventHandle signal, uint32_t waitCount, EventHandle* waits) {
  sim::zeCommandListAppendMemoryCopy(list, target, source, size, signal, waitCount, waits);
}

// This one takes its signal event last.
void zexCommandListAppendMemoryCopyWithParameters(List list, void* target, const void* source, size_t size, const void*,
                                                  uint32_t waitCount, EventHandle* waits, EventHandle signal) {
  sim::zeCommandListAppendMemoryCopy(list, target, source, size, signal, waitCount, waits);
}

void zeCommandListAppendMemoryFillWithParameters(List list, void* target, const void* pattern, size_t patternSize,
                                                 size_t size, const void*, EventHandle signal, uint32_t waitCount,
                                                 EventHandle* waits) {
  sim::zeCommandListAppendMemoryFill(list, target, pattern, patternSize, size, signal, waitCount, waits);
}

void zexCommandListAppendMemoryFillWithParameters(List list, void* target, const void* pattern, size_t patternSize,
                                                  size_t size, const void*, EventHandle signal, uint32_t waitCount,
                                                  EventHandle* waits) {
  sim::zeCommandListAppendMemoryFill(list, target, pattern, patternSize, size, signal, waitCount, waits);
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
  const auto write = [places, events = get<CommandList>(list)->toAwait(count, handles)] {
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
  KernelLaunch launch = launchOf(kernel, list->device);
  launch.groupCount = sizesOf(*groups);
  launch.validate();
  list->append(Command{.launch = std::move(launch)}, {signal, waitCount, waits});
}

void zeCommandListAppendLaunchKernelWithArguments(List list, ze_kernel_handle_t kernel, ze_group_count_t groups,
                                                  Sizes groupSize, void** arguments, const void*, EventHandle signal,
                                                  uint32_t waitCount, EventHandle* waits) {
  setAll(kernel, groupSize, arguments);
  sim::zeCommandListAppendLaunchKernel(list, kernel, &groups, signal, waitCount, waits);
}

void zeCommandListAppendLaunchCooperativeKernel(List list, ze_kernel_handle_t kernel, const ze_group_count_t* groups,
                                                EventHandle signal, uint32_t waitCount, EventHandle* waits) {
  sim::zeCommandListAppendLaunchKernel(list, kernel, groups, signal, waitCount, waits);
}

void zeCommandListAppendLaunchKernelWithParameters(List list, ze_kernel_handle_t kernel, const ze_group_count_t* groups,
                                                   const void*, EventHandle signal, uint32_t waitCount,
                                                   EventHandle* waits) {
  sim::zeCommandListAppendLaunchKernel(list, kernel, groups, signal, waitCount, waits);
}

}  // namespace

void offerAppends(ze_api_version_t version, void* slots) {
  auto* table = static_cast<ze_command_list_dditable_t*>(slots);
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
  table->pfnAppendLaunchCooperativeKernel = SIM_ENTRY(zeCommandListAppendLaunchCooperativeKernel);
  table->pfnAppendMemoryRangesBarrier = SIM_ENTRY(zeCommandListAppendMemoryRangesBarrier);
  table->pfnAppendMemoryCopyRegion = SIM_ENTRY(zeCommandListAppendMemoryCopyRegion);
  table->pfnAppendImageCopyFromMemory = SIM_ENTRY(zeCommandListAppendImageCopyFromMemory);
  table->pfnAppendImageCopyToMemory = SIM_ENTRY(zeCommandListAppendImageCopyToMemory);
  table->pfnAppendMemAdvise = SIM_ENTRY(zeCommandListAppendMemAdvise);
  if (offers(version, 14)) setSlot(table, 36, SIM_ENTRY(zeCommandListAppendLaunchKernelWithParameters));
  if (offers(version, 14)) setSlot(table, 37, SIM_ENTRY(zeCommandListAppendLaunchKernelWithArguments));
  if (offers(version, 17)) setSlot(table, 38, SIM_ENTRY(zeCommandListAppendMemoryCopyWithParameters));
  if (offers(version, 17)) setSlot(table, 39, SIM_ENTRY(zeCommandListAppendMemoryFillWithParameters));
}

SIM_EXTENSIONS {
  SIM_BY_NAME(zexCommandListAppendMemoryCopyWithParameters);
  SIM_BY_NAME(zexCommandListAppendMemoryFillWithParameters);
}

}  // namespace zescope::sim
