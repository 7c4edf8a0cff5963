#pragma once

// Calls newer than the API 1.4 headers of Debian 12, declared from the specification and from Intel's extension
// headers. They live in our namespace, so newer headers that also declare them do no harm.

#include <level_zero/ze_api.h>

namespace zescope::tracer {

using ListHandle = ze_command_list_handle_t;
using EventHandle = ze_event_handle_t;
// A graph, or an executable made of one.
using GraphHandle = struct Graph*;

constexpr uint32_t kInOrderQueue = 1 << 1, kInOrderList = 1 << 3, kMappedTimestampPool = 1 << 3;
constexpr uint32_t kHostPhysicalMemory = 1 << 1;

struct GroupSize {
  uint32_t x, y, z;
};

// ze_event_query_kernel_timestamps_results_ext_properties_t. The second list is in the host's nanoseconds.
struct MappedTimestamps {
  uint32_t stype;
  void* pNext;
  ze_kernel_timestamp_result_t *ticks, *hostNs;
};

// ze_mutable_command_id_exp_desc_t
struct MutableIdDesc {
  static constexpr uint32_t kSignalEvent = 1 << 4, kWaitEvents = 1 << 5;
  uint32_t stype;
  const void* pNext;
  // None means all of these.
  uint32_t flags;
};

// A link in a chain of changes to a mutable list. Its stype says which member it has.
struct Mutation {
  static constexpr uint32_t kGroupCount = 0x2001a, kGroupSize = 0x2001b;
  uint32_t stype;
  const Mutation* pNext;
  uint64_t commandId;
  union {
    const ze_group_count_t* groupCount;
    GroupSize groupSize;
  };
};

// An append's own arguments lie between its list and its events.
template <typename... Arguments>
using Append = ze_result_t(ListHandle, Arguments..., EventHandle signal, uint32_t waitCount, EventHandle* waits);
using Next = const void*;

Append<ze_kernel_handle_t, const ze_group_count_t*, Next> zeCommandListAppendLaunchKernelWithParameters;
Append<ze_kernel_handle_t, ze_group_count_t, GroupSize, void**, Next> zeCommandListAppendLaunchKernelWithArguments;
Append<void*, const void*, size_t, Next> zeCommandListAppendMemoryCopyWithParameters;
Append<void*, const void*, size_t, size_t, Next> zeCommandListAppendMemoryFillWithParameters,
    zexCommandListAppendMemoryFillWithParameters;
ze_result_t zexCommandListAppendMemoryCopyWithParameters(ListHandle, void*, const void*, size_t, Next, uint32_t,
                                                         EventHandle*, EventHandle);
Append<void*, const void*, const void*, uint32_t, uint32_t> zeCommandListAppendImageCopyToMemoryExt,
    zeCommandListAppendImageCopyFromMemoryExt;
Append<void*, void*, Next> zeCommandListAppendHostFunction;
Append<uint32_t, void*, void*> zeCommandListAppendSignalExternalSemaphoreExt,
    zeCommandListAppendWaitExternalSemaphoreExt;

ze_result_t zeCommandListHostSynchronize(ListHandle, uint64_t);
ze_result_t zeDeviceSynchronize(ze_device_handle_t);
ze_result_t zeDriverGetExtensionFunctionAddress(ze_driver_handle_t, const char*, void**);
ze_result_t zeEventQueryKernelTimestampsExt(EventHandle, ze_device_handle_t, uint32_t*, MappedTimestamps*);

Append<uint32_t, ListHandle*> zeCommandListImmediateAppendCommandListsExp;
Append<uint32_t, ListHandle*, Next> zeCommandListImmediateAppendCommandListsWithParameters;
ze_result_t zeCommandListCreateCloneExp(ListHandle, ListHandle*);
ze_result_t zeCommandListGetNextCommandIdExp(ListHandle, const MutableIdDesc*, uint64_t*);
ze_result_t zeCommandListGetNextCommandIdWithKernelsExp(ListHandle, const MutableIdDesc*, uint32_t, ze_kernel_handle_t*,
                                                        uint64_t*);
ze_result_t zeCommandListUpdateMutableCommandsExp(ListHandle, const ze_base_desc_t*);
ze_result_t zeCommandListUpdateMutableCommandKernelsExp(ListHandle, uint32_t, uint64_t*, ze_kernel_handle_t*);
ze_result_t zeCommandListUpdateMutableCommandSignalEventExp(ListHandle, uint64_t, EventHandle);

// Intel's driver had the Exp calls, by name only, before the specification took them in as Ext.
ze_result_t zeCommandListBeginGraphCaptureExp(ListHandle, Next);
ze_result_t zeCommandListBeginGraphCaptureExt(ListHandle, Next);
ze_result_t zeCommandListBeginCaptureIntoGraphExp(ListHandle, GraphHandle, Next);
ze_result_t zeCommandListBeginCaptureIntoGraphExt(ListHandle, GraphHandle, Next);
ze_result_t zeCommandListGetGraphExp(ListHandle, GraphHandle*);
ze_result_t zeCommandListGetGraphExt(ListHandle, GraphHandle*);
ze_result_t zeCommandListEndGraphCaptureExp(ListHandle, GraphHandle*, Next);
ze_result_t zeCommandListEndGraphCaptureExt(ListHandle, Next, GraphHandle*);
ze_result_t zeCommandListInstantiateGraphExp(GraphHandle, GraphHandle*, Next);
ze_result_t zeGraphInstantiateExt(GraphHandle, Next, GraphHandle*);
Append<GraphHandle, Next> zeCommandListAppendGraphExp, zeCommandListAppendGraphExt;
using GraphCall = ze_result_t(GraphHandle);
GraphCall zeGraphPauseCaptureExt, zeGraphResumeCaptureExt, zeGraphDestroyExp, zeGraphDestroyExt,
    zeExecutableGraphDestroyExp, zeExecutableGraphDestroyExt;

}  // namespace zescope::tracer
