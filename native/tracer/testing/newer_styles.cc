#include "tracer/testing/newer_styles.h"

#include <cstdio>

namespace zescope::testing {
namespace {

// The start of any description, and the flags that these have next.
struct Desc {
  uint32_t stype;
  const void* pNext = nullptr;
  uint32_t flags = 0;
};

// For both kinds of list.
constexpr Desc kCounterBased{0x20014, nullptr, 3};
constexpr void* kNone = nullptr;
constexpr Event kNoEvent = nullptr;

// Arguments must have their parameters' types.
template <typename... Arguments>
void call(const char* name, Arguments... arguments) {
  const auto function = ze::loader().find<ze_result_t(Arguments...)>(name);
  ze::check(name, function ? function(arguments...) : ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

template <typename... Arguments>
void callByName(const Gpu& gpu, const char* name, Arguments... arguments) {
  ze_result_t (*function)(Arguments...);
  call("zeDriverGetExtensionFunctionAddress", gpu.driver, name, &function);
  ze::check(name, function(arguments...));
}

List inOrderList(Gpu& gpu) {
  return gpu.immediateList(0, ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS, 1 << 1);
}

void synchronize(List list) {
  call("zeCommandListHostSynchronize", list, UINT64_MAX);
}

// Nothing that the list is given can start until the event is signalled.
Event holdBack(Gpu& gpu, List list) {
  Event gate = gpu.event();
  ZE_CALL(zeCommandListAppendWaitOnEvents, list, 1, &gate);
  return gate;
}

void runOnce(ze_command_queue_handle_t queue, List list) {
  ZE_CALL(zeCommandListClose, list);
  execute(queue, {list});
  ZE_CALL(zeCommandQueueSynchronize, queue, UINT64_MAX);
}

}  // namespace

void newerCalls(Gpu& gpu) {
  List list = gpu.immediateList(), recorded = gpu.regularList();
  void* arguments[] = {&gpu.count};
  // A group's size has the layout of a count.
  call("zeCommandListAppendLaunchKernelWithArguments", list, gpu.handleOf(kIncrement), ze_group_count_t{3, 1, 1},
       ze_group_count_t{4, 2, 1}, arguments, kNone, kNoEvent, 0u, kNone);
  gpu.launch(recorded, kScale, 1);
  ZE_CALL(zeCommandListClose, recorded);
  for (int round = 0; round < 2; round++) {
    call("zeCommandListImmediateAppendCommandListsExp", list, 1u, &recorded, kNoEvent, 0u, kNone);
    gpu.finish(list);
  }
  const int pattern = 7;
  callByName(gpu, "zexCommandListAppendMemoryFillWithParameters", list, gpu.deviceMemory, &pattern, sizeof pattern,
             Gpu::kBytes, kNone, kNoEvent, 0u, kNone);
  gpu.finish(list);
  const Event copied = gpu.event();
  callByName(gpu, "zexCommandListAppendMemoryCopyWithParameters", list, gpu.count + 1, gpu.deviceMemory, size_t{512},
             kNone, 0u, kNone, copied);
  ZE_CALL(zeEventHostSynchronize, copied, UINT64_MAX);
}

// It reuses events and polls them while nothing can run, so it never ends if an append or a poll waits for the device.
void heldBack(Gpu& gpu) {
  const List list = inOrderList(gpu);
  const Event gate = holdBack(gpu, list), plain = gpu.event(), counted = gpu.event(0, &kCounterBased);
  const Event timed = gpu.event(ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP, &kCounterBased);
  for (int round = 0; round < 100; round++) {
    gpu.launch(list, kIncrement, 1, plain);
    gpu.launch(list, kScale, 1, counted);
    gpu.launch(list, kStencil, 1, timed);
    for (const Event event : {plain, counted}) {
      if (ZE_TRY(zeEventQueryStatus, event) != ZE_RESULT_NOT_READY) throw std::runtime_error("signalled too early");
    }
  }
  ZE_CALL(zeEventHostSignal, gate);
  ZE_CALL(zeEventHostSynchronize, timed, UINT64_MAX);
}

// Prints a launch's nanoseconds as the program's own event gives them, to the host and then to the device.
void profiled(Gpu& gpu) {
  const List list = inOrderList(gpu);
  Event event = gpu.event(ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP, &kCounterBased);
  gpu.launch(list, kIncrement, 11, event);
  auto* results = reinterpret_cast<ze_kernel_timestamp_result_t*>(gpu.count + 16);
  results[1] = {};
  ZE_CALL(zeCommandListAppendQueryKernelTimestamps, list, 1, &event, results + 1, nullptr, nullptr, 0, nullptr);
  synchronize(list);
  ZE_CALL(zeEventQueryKernelTimestamp, event, results);
  ze_device_properties_t device{ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2};
  ZE_CALL(zeDeviceGetProperties, gpu.device, &device);
  for (const auto [start, end] : {results[0].global, results[1].global})
    std::printf("profiled %llu\n", static_cast<uint32_t>(end - start) * 1'000'000'000ULL / device.timerResolution);
}

// A graph forks to a second list. Two executables are made of it, and replayed in turn before the first can start.
void graph(Gpu& gpu, bool byName) {
  const List list = inOrderList(gpu), branch = inOrderList(gpu);
  const Event fork = gpu.event(0, &kCounterBased), join = gpu.event(0, &kCounterBased);
  const auto either = [&](const std::string& stem, auto... arguments) {
    byName ? callByName(gpu, (stem + "Exp").c_str(), arguments...) : call((stem + "Ext").c_str(), arguments...);
  };
  void *captured, *executables[2];
  either("zeCommandListBeginGraphCapture", list, kNone);
  gpu.launch(list, kIncrement, 1, fork);
  gpu.launch(branch, kScale, 2, join, fork);
  gpu.launch(list, kStencil, 3, nullptr, join);
  byName ? callByName(gpu, "zeCommandListEndGraphCaptureExp", list, &captured, kNone)
         : call("zeCommandListEndGraphCaptureExt", list, kNone, &captured);
  for (void*& made : executables) {
    byName ? callByName(gpu, "zeCommandListInstantiateGraphExp", captured, &made, kNone)
           : call("zeGraphInstantiateExt", captured, kNone, &made);
  }

  const Event gate = holdBack(gpu, list);
  for (int round = 0; round < 10; round++)
    either("zeCommandListAppendGraph", list, executables[round % 2], kNone, kNoEvent, 0u, kNone);
  ZE_CALL(zeEventHostSignal, gate);
  synchronize(list);
  // The second list is its own again.
  gpu.launch(branch, kIncrement, 4);
  synchronize(branch);
  for (void* executable : executables) either("zeExecutableGraphDestroy", executable);
  either("zeGraphDestroy", captured);
}

// A list runs, has its first launch's kernel and sizes changed and its second launch's event, and runs again.
void changed(Gpu& gpu) {
  constexpr Desc kMutableList{0x20016}, kKernelAndSizes{0x20017, nullptr, 0x47}, kSignalEvent{0x20017, nullptr, 0x10};
  const auto queue = gpu.queue();
  const List list = gpu.regularList(0, &kMutableList);
  ze_kernel_handle_t kernels[] = {gpu.handleOf(kIncrement), gpu.handleOf(kScale)};
  const Event firstEvent = gpu.event(), secondEvent = gpu.event();
  uint64_t first, second;
  call("zeCommandListGetNextCommandIdWithKernelsExp", list, &kKernelAndSizes, 2u, kernels, &first);
  gpu.launch(list, kIncrement, 2);
  call("zeCommandListGetNextCommandIdExp", list, &kSignalEvent, &second);
  gpu.launch(list, kStencil, 1, firstEvent);
  runOnce(queue, list);

  call("zeCommandListUpdateMutableCommandKernelsExp", list, 1u, &first, &kernels[1]);
  struct Change {
    uint32_t stype;
    const void* pNext;
    uint64_t id;
  };
  const ze_group_count_t groups{5, 1, 1};
  const struct : Change {
    uint32_t index;
    size_t size;
    const void* value;
  } argument{{0x20019, nullptr, first}, 0, sizeof gpu.count, &gpu.count};
  const struct : Change {
    const ze_group_count_t* groups;
  } count{{0x2001a, &argument, first}, &groups};
  const struct : Change {
    uint32_t x, y, z;
  } size{{0x2001b, &count, first}, 16, 1, 1};
  const Desc changes{0x20018, &size};
  call("zeCommandListUpdateMutableCommandsExp", list, &changes);
  call("zeCommandListUpdateMutableCommandSignalEventExp", list, second, secondEvent);
  runOnce(queue, list);
  ZE_CALL(zeEventHostSynchronize, secondEvent, 0);
}

// A list and its clone are executed on two queues at once.
void cloned(Gpu& gpu) {
  const ze_command_queue_handle_t queues[] = {gpu.queue(), gpu.queue()};
  List lists[] = {gpu.regularList(1 << 4), nullptr};
  const Event gate = gpu.event();
  gpu.launch(lists[0], kScale, 6, nullptr, gate);
  ZE_CALL(zeCommandListClose, lists[0]);
  call("zeCommandListCreateCloneExp", lists[0], &lists[1]);
  for (const int index : {0, 1, 0, 1}) execute(queues[index], {lists[index]});
  ZE_CALL(zeEventHostSignal, gate);
  for (const auto queue : queues) ZE_CALL(zeCommandQueueSynchronize, queue, UINT64_MAX);
  ZE_CALL(zeCommandListDestroy, lists[1]);
}

}  // namespace zescope::testing
