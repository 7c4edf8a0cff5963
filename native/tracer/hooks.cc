// The tracer's callbacks in the loader's tracing layer.

#include <dlfcn.h>
#include <level_zero/layers/zel_tracing_api.h>

#include <utility>

#include "common/raw_clock.h"
#include "tracer/process.h"
#include "tracer/program_events.h"

namespace zescope::tracer {
namespace {

void* layer;
zel_tracer_handle_t registration;

// What the first half of a call leaves for the second. The layer never nests the calls of one thread.
thread_local std::optional<Appending> appending;
thread_local uint64_t startedNs;
thread_local bool timed;

// As zel_tracer_reg_t numbers them.
enum Moment : uint32_t { kPrologue, kEpilogue };

// A call that this loader does not have cannot be made through it, and needs no callback.
template <typename Params, typename Action>
void hook(Moment moment, const char* call, Action) {
  using Callback = void(Params*, ze_result_t, void*, void**);
  void* entry = dlsym(layer, (std::string("zelTracer") + call + "RegisterCallback").c_str());
  if (!entry) return;
  reinterpret_cast<ze_result_t (*)(zel_tracer_handle_t, Moment, Callback*)>(entry)(
      registration, moment, [](Params* params, ze_result_t result, void*, void**) {
        withTracer([&](Tracer& tracer) { Action{}(tracer, *params, result == ZE_RESULT_SUCCESS); });
      });
}

template <typename Params, typename Action>
void before(const char* call, Action) {
  hook<Params>(kPrologue, call, [](Tracer& tracer, Params& params, bool) { Action{}(tracer, params); });
}

// Only if the call succeeds.
template <typename Params, typename Action>
void after(const char* call, Action) {
  hook<Params>(kEpilogue, call, [](Tracer& tracer, Params& params, bool succeeded) {
    if (succeeded) Action{}(tracer, params);
  });
}

template <typename Params, typename Describe>
void onAppend(const std::string& command, Describe) {
  const std::string call = "CommandListAppend" + command;
  before<Params>(call.c_str(), [](Tracer& tracer, Params& p) {
    const auto record = Describe{}(tracer, p);
    if (!record) return;
    const Tracer::Events waits(*p.pphWaitEvents, *p.pphWaitEvents ? *p.pnumWaitEvents : 0);
    appending = tracer.beforeAppend(*p.phCommandList, *record, *p.phSignalEvent, waits);
  });
  hook<Params>(kEpilogue, call.c_str(), [](Tracer& tracer, Params&, bool succeeded) {
    if (appending) tracer.afterAppend(*std::exchange(appending, std::nullopt), succeeded);
  });
}

void hookKernels() {
  after<ze_kernel_create_params_t>("KernelCreate",
                                   [](Tracer& t, auto& p) { t.addKernel(**p.pphKernel, (*p.pdesc)->pKernelName); });
  after<ze_kernel_set_group_size_params_t>("KernelSetGroupSize", [](Tracer& t, auto& p) {
    t.setGroupSize(*p.phKernel, *p.pgroupSizeX, *p.pgroupSizeY, *p.pgroupSizeZ);
  });
  before<ze_kernel_destroy_params_t>("KernelDestroy", [](Tracer& t, auto& p) { t.removeKernel(*p.phKernel); });

  const auto direct = [](Tracer& t, auto& p) { return t.describeKernel(*p.phKernel, *p.ppLaunchFuncArgs); };
  onAppend<ze_command_list_append_launch_kernel_params_t>("LaunchKernel", direct);
  onAppend<ze_command_list_append_launch_cooperative_kernel_params_t>("LaunchCooperativeKernel", direct);
  onAppend<ze_command_list_append_launch_kernel_indirect_params_t>(
      "LaunchKernelIndirect", [](Tracer& t, auto& p) { return t.describeKernel(*p.phKernel, nullptr); });
  onAppend<ze_command_list_append_launch_multiple_kernels_indirect_params_t>(
      "LaunchMultipleKernelsIndirect",
      [](Tracer& t, auto&) { return t.describeOther(RecordType::kKernel, "Several kernels, launched indirectly"); });
  onAppend<newer::Append<newer::KernelWithParameters>>("LaunchKernelWithParameters", [](Tracer& t, auto& p) {
    return t.describeKernel(*p.arguments.phKernel, *p.arguments.ppGroupCounts);
  });
  onAppend<newer::Append<newer::KernelWithArguments>>("LaunchKernelWithArguments", [](Tracer& t, auto& p) {
    const auto [x, y, z] = *p.arguments.pgroupSizes;
    t.setGroupSize(*p.arguments.phKernel, x, y, z);
    return t.describeKernel(*p.arguments.phKernel, p.arguments.pgroupCounts);
  });
}

void hookCopies() {
  const auto copy = [](Tracer& t, auto& p) {
    return t.describeCopy(*p.phCommandList, *p.psrcptr, *p.pdstptr, *p.psize);
  };
  onAppend<ze_command_list_append_memory_copy_params_t>("MemoryCopy", copy);
  onAppend<ze_command_list_append_memory_copy_from_context_params_t>("MemoryCopyFromContext", [](Tracer& t, auto& p) {
    return t.describeOther(RecordType::kCopy, "Copy between contexts", *p.psize);
  });
  onAppend<newer::Append<newer::CopyWithParameters>>("MemoryCopyWithParameters", [](Tracer& t, auto& p) {
    return t.describeCopy(*p.phCommandList, *p.arguments.psrcptr, *p.arguments.pdstptr, *p.arguments.psize);
  });
  onAppend<ze_command_list_append_memory_copy_region_params_t>("MemoryCopyRegion", [](Tracer& t, auto& p) {
    const ze_copy_region_t region = *p.psrcRegion ? **p.psrcRegion : ze_copy_region_t{};
    const size_t size = size_t{region.width} * region.height * std::max(region.depth, 1u);
    return t.describeCopy(*p.phCommandList, *p.psrcptr, *p.pdstptr, size);
  });
  onAppend<ze_command_list_append_memory_fill_params_t>(
      "MemoryFill", [](Tracer& t, auto& p) { return t.describeOther(RecordType::kCopy, "Fill memory", *p.psize); });
  onAppend<newer::Append<newer::FillWithParameters>>("MemoryFillWithParameters", [](Tracer& t, auto& p) {
    return t.describeOther(RecordType::kCopy, "Fill memory", *p.arguments.psize);
  });

  const auto between = [](Tracer& t, auto&) { return t.describeOther(RecordType::kCopy, "Copy image to image"); };
  const auto out = [](Tracer& t, auto&) { return t.describeOther(RecordType::kCopy, "Copy image to memory"); };
  const auto in = [](Tracer& t, auto&) { return t.describeOther(RecordType::kCopy, "Copy memory to image"); };
  onAppend<ze_command_list_append_image_copy_params_t>("ImageCopy", between);
  onAppend<ze_command_list_append_image_copy_region_params_t>("ImageCopyRegion", between);
  onAppend<ze_command_list_append_image_copy_to_memory_params_t>("ImageCopyToMemory", out);
  onAppend<ze_command_list_append_image_copy_from_memory_params_t>("ImageCopyFromMemory", in);
  onAppend<newer::Append<newer::PitchedImageCopy>>("ImageCopyToMemoryExt", out);
  onAppend<newer::Append<newer::PitchedImageCopy>>("ImageCopyFromMemoryExt", in);
}

void hookEvents() {
  before<ze_event_pool_create_params_t>("EventPoolCreate", [](Tracer&, auto& p) { timed = addTimestamps(*p.pdesc); });
  after<ze_event_pool_create_params_t>("EventPoolCreate", [](Tracer& t, auto& p) {
    if (timed) t.addTimedPool(**p.pphEventPool);
  });
  before<ze_event_pool_destroy_params_t>("EventPoolDestroy", [](Tracer& t, auto& p) { t.removePool(*p.phEventPool); });
  after<ze_event_create_params_t>("EventCreate", [](Tracer& t, auto& p) { t.addEvent(**p.pphEvent, *p.phEventPool); });
  before<newer::EventCounterBasedCreate>("EventCounterBasedCreate",
                                         [](Tracer&, auto& p) { timed = addTimestamps(*p.pdesc); });
  after<newer::EventCounterBasedCreate>("EventCounterBasedCreate", [](Tracer& t, auto& p) {
    if (timed) t.addEvent(**p.pphEvent, nullptr);
  });
  after<newer::DriverGetExtensionFunctionAddress>(
      "DriverGetExtensionFunctionAddress", [](Tracer&, auto& p) { wrapExtension(*p.pname, **p.pppFunctionAddress); });
  before<ze_event_destroy_params_t>("EventDestroy", [](Tracer& t, auto& p) { t.removeEvent(*p.phEvent); });
  before<ze_event_host_reset_params_t>("EventHostReset", [](Tracer& t, auto& p) { t.beforeHostReset(*p.phEvent); });
  before<ze_command_list_append_event_reset_params_t>(
      "CommandListAppendEventReset", [](Tracer& t, auto& p) { t.beforeDeviceReset(*p.phCommandList, *p.phEvent); });
}

template <typename Params, typename QueueOf>
void onExecute(const char* call, QueueOf) {
  before<Params>(call, [](Tracer& t, auto& p) {
    if (*p.pphCommandLists) t.beforeExecute({*p.pphCommandLists, *p.pnumCommandLists});
    startedNs = rawClockNs();
  });
  after<Params>(call, [](Tracer& t, auto& p) {
    t.afterExecute(QueueOf{}(p), {*p.pphCommandLists, *p.pnumCommandLists}, startedNs);
  });
}

void hookQueues() {
  after<ze_command_queue_create_params_t>("CommandQueueCreate", [](Tracer& t, auto& p) {
    startPolling();
    t.addQueue(**p.pphCommandQueue, *p.phContext, *p.phDevice, **p.pdesc).handle = **p.pphCommandQueue;
  });
  after<ze_command_list_create_immediate_params_t>("CommandListCreateImmediate", [](Tracer& t, auto& p) {
    startPolling();
    Queue& queue = t.addQueue(**p.pphCommandList, *p.phContext, *p.phDevice, **p.paltdesc);
    t.addList(**p.pphCommandList, *p.phContext, *p.phDevice, (*p.paltdesc)->ordinal).queue = &queue;
  });
  after<ze_command_list_create_params_t>("CommandListCreate", [](Tracer& t, auto& p) {
    t.addList(**p.pphCommandList, *p.phContext, *p.phDevice, (*p.pdesc)->commandQueueGroupOrdinal);
  });
  before<newer::ListCall>("CommandListReset", [](Tracer& t, auto& p) { t.resetList(*p.phCommandList); });
  before<newer::ListCall>("CommandListDestroy", [](Tracer& t, auto& p) { t.removeList(*p.phCommandList); });
  before<ze_command_queue_destroy_params_t>("CommandQueueDestroy",
                                            [](Tracer& t, auto& p) { t.removeQueue(*p.phCommandQueue); });
  before<ze_context_destroy_params_t>("ContextDestroy", [](Tracer& t, auto& p) { t.removeContext(*p.phContext); });

  onExecute<ze_command_queue_execute_command_lists_params_t>("CommandQueueExecuteCommandLists",
                                                             [](auto& p) { return *p.phCommandQueue; });
  for (const char* call :
       {"CommandListImmediateAppendCommandListsExp", "CommandListImmediateAppendCommandListsWithParameters"}) {
    onExecute<newer::ImmediateAppendCommandLists>(call, [](auto& p) { return *p.phCommandListImmediate; });
  }
}

void hookWaits() {
  const auto begin = [](Tracer&, auto&) { startedNs = rawClockNs(); };
  before<ze_command_queue_synchronize_params_t>("CommandQueueSynchronize", begin);
  after<ze_command_queue_synchronize_params_t>("CommandQueueSynchronize",
                                               [](Tracer& t, auto& p) { t.afterIdle(*p.phCommandQueue, startedNs); });
  before<newer::ListCall>("CommandListHostSynchronize", begin);
  after<newer::ListCall>("CommandListHostSynchronize",
                         [](Tracer& t, auto& p) { t.afterIdle(*p.phCommandList, startedNs); });

  const auto signalled = [](Tracer& t, auto& p) { t.afterSignalled(*p.phEvent); };
  after<ze_event_host_synchronize_params_t>("EventHostSynchronize", signalled);
  after<ze_event_query_status_params_t>("EventQueryStatus", signalled);
  const auto collect = [](Tracer& t, auto&) { t.collect(); };
  after<ze_fence_host_synchronize_params_t>("FenceHostSynchronize", collect);
  after<ze_fence_query_status_params_t>("FenceQueryStatus", collect);
  after<void*>("DeviceSynchronize", collect);
}

void hookWhatIsNotFollowed() {
  for (const char* call : {"CommandListBeginGraphCaptureExt", "CommandListBeginCaptureIntoGraphExt"})
    after<newer::ListCall>(call, [](Tracer& t, auto& p) { t.setCapturing(*p.phCommandList, true); });
  after<newer::ListCall>("CommandListEndGraphCaptureExt",
                         [](Tracer& t, auto& p) { t.setCapturing(*p.phCommandList, false); });
  after<void*>("CommandListAppendGraphExt",
               [](Tracer& t, auto&) { t.log.note("The program ran graphs, whose launches are not traced."); });
  after<void*>("CommandListCreateCloneExp",
               [](Tracer& t, auto&) { t.log.note("The program cloned command lists, and clones are not traced."); });
  for (const char* call : {"CommandListUpdateMutableCommandsExp", "CommandListUpdateMutableCommandKernelsExp"}) {
    after<void*>(call, [](Tracer& t, auto&) {
      t.log.note("The program changed commands in place. They are shown with their first names and sizes.");
    });
  }
}

// The loader is still starting and refuses calls, so these go straight to its layer.
void attach() {
  // zel_tracer_dditable_t, whose header Debian's package cannot compile. A newer layer may fill more slots.
  struct {
    decltype(zelTracerCreate)* create;
    void *destroy, *setPrologues, *setEpilogues;
    decltype(zelTracerSetEnabled)* setEnabled;
    void* spare[64];
  } table{};
  using GetTable = ze_result_t(ze_api_version_t, void*);
  auto* getTable = reinterpret_cast<GetTable*>(dlsym(layer, "zelGetTracerApiProcAddrTable"));
  if (!getTable || !dlsym(layer, "zelTracerKernelCreateRegisterCallback"))
    throw std::runtime_error("the Level Zero loader is too old");
  ze::check("zelGetTracerApiProcAddrTable", getTable(ZE_API_VERSION_1_0, &table));
  // The layer wants some user data, whatever it is.
  const zel_tracer_desc_t desc{ZEL_STRUCTURE_TYPE_TRACER_DESC, nullptr, &registration};
  ze::check("zelTracerCreate", table.create(&desc, &registration));
  for (auto add : {hookKernels, hookCopies, hookEvents, hookQueues, hookWaits, hookWhatIsNotFollowed}) add();
  startTracing();
  ze::check("zelTracerSetEnabled", table.setEnabled(registration, true));
}

}  // namespace
}  // namespace zescope::tracer

// Called by preload.cc with the open tracing layer. Gives the reason if the process cannot be traced.
extern "C" [[gnu::visibility("default")]] const char* zescopeAttach(void* layer) {
  try {
    zescope::tracer::layer = layer;
    zescope::tracer::attach();
    return nullptr;
  } catch (const std::exception& error) {
    static const std::string reason = error.what();
    return reason.c_str();
  }
}
