#pragma once

// The parameters of calls newer than the API 1.4 headers of Debian 12, as the tracing layer passes them: a pointer to
// each argument, in the specification's order. Members that the tracer does not read are untyped.

#include <level_zero/ze_api.h>

namespace zescope::tracer::newer {

constexpr ze_event_pool_flags_t kMappedTimestampPool = 1 << 3;

// ze_event_counter_based_desc_t, and the zex_counter_based_event_desc_t that Intel's driver had before it.
struct CounterEventDesc {
  static constexpr uint32_t kHostVisible = 1 << 2, kIpc = 1 << 3, kDeviceTimestamp = 1 << 4, kHostTimestamp = 1 << 5;
  uint32_t stype;
  const void* pNext;
  uint32_t flags, signalScope, waitScope;
};

using CreateCounterEvent = ze_result_t(ze_context_handle_t, ze_device_handle_t, const CounterEventDesc*,
                                       ze_event_handle_t*);

struct EventCounterBasedCreate {
  void *phContext, *phDevice;
  const CounterEventDesc** pdesc;
  ze_event_handle_t** pphEvent;
};

struct DriverGetExtensionFunctionAddress {
  void* phDriver;
  const char** pname;
  void*** pppFunctionAddress;
};

// For any call whose first argument is a list.
struct ListCall {
  ze_command_list_handle_t* phCommandList;
};

struct ImmediateAppendCommandLists {
  ze_command_list_handle_t* phCommandListImmediate;
  uint32_t* pnumCommandLists;
  ze_command_list_handle_t** pphCommandLists;
};

// An append's own arguments lie between its list and its events.
template <typename Arguments>
struct Append {
  ze_command_list_handle_t* phCommandList;
  Arguments arguments;
  ze_event_handle_t* phSignalEvent;
  uint32_t* pnumWaitEvents;
  ze_event_handle_t** pphWaitEvents;
};

struct KernelWithParameters {
  ze_kernel_handle_t* phKernel;
  const ze_group_count_t** ppGroupCounts;
  void* ppNext;
};

struct KernelWithArguments {
  ze_kernel_handle_t* phKernel;
  const ze_group_count_t* pgroupCounts;
  const uint32_t (*pgroupSizes)[3];
  void *ppArguments, *ppNext;
};

struct CopyWithParameters {
  void** pdstptr;
  const void** psrcptr;
  size_t* psize;
  void* ppNext;
};

struct FillWithParameters {
  void *pptr, *ppattern, *ppatternSize;
  size_t* psize;
  void* ppNext;
};

struct PitchedImageCopy {
  void *pTarget, *pSource, *ppRegion, *pRowPitch, *pSlicePitch;
};

}  // namespace zescope::tracer::newer
