// The calls that make, query, wait for and destroy the program's objects.

#include "tracer/hook.h"

namespace zescope::tracer {
namespace {

// What the first half of a call leaves for the second.
thread_local ProgramEvent newPool;

void hookKernels() {
  TIMED(zeModuleCreate, kCompile).alone();
  TIMED(zeModuleDynamicLink, kCompile).alone();
  HOOK(zeModuleDestroy).before([](Tracer& t, auto module) { t.kernels.removeModule(module); });
  TIMED(zeKernelCreate, kCall).after([](Tracer& t, auto module, auto desc, auto kernel) {
    t.kernels.add(*kernel, module, desc->pKernelName);
  });
  HOOK(zeKernelSetGroupSize).after([](Tracer& t, auto kernel, auto x, auto y, auto z) {
    t.kernels.setGroupSize(kernel, {x, y, z});
  });
  HOOK(zeKernelDestroy).before([](Tracer& t, auto kernel) { t.kernels.remove(kernel); });
}

void hookEvents() {
  TIMED(zeEventPoolCreate, kCall)
      .around([](Tracer&, auto, auto& desc, auto...) { newPool = addTimestamps(desc); },
              [](Tracer& t, bool succeeded, auto, auto, auto, auto, auto pool) {
                if (succeeded) t.addPool(*pool, newPool);
              });
  HOOK(zeEventPoolDestroy).before([](Tracer& t, auto pool) { t.removePool(pool); });
  HOOK(zeEventCreate).after([](Tracer& t, auto pool, auto, auto event) { t.addEvent(*event, pool); });
  HOOK(zeEventDestroy).before([](Tracer& t, auto event) { t.removeEvent(event); });
  HOOK(zeEventHostReset).before([](Tracer& t, auto event) { t.beforeHostReset(event); });
  HOOK(zeEventHostSignal).before([](Tracer& t, auto event) { t.beforeHostSignal(event); });

  HOOK(zeEventQueryKernelTimestamp).after([](Tracer& t, auto event, auto ticks) {
    t.giveLaunchTimes(event, {ticks, 1});
  });
  // Asked for no results, these two give a count and leave the lists alone.
  static thread_local bool givesResults;
  HOOK(zeEventQueryTimestampsExp)
      .around([](Tracer&, auto, auto, auto count, auto ticks) { givesResults = count && *count > 0 && ticks; },
              [](Tracer& t, bool succeeded, auto event, auto, auto count, auto ticks) {
                if (succeeded && givesResults) t.giveLaunchTimes(event, {ticks, *count});
              });
  HOOK(zeEventQueryKernelTimestampsExt)
      .around([](Tracer&, auto, auto, auto count,
                 auto lists) { givesResults = count && *count > 0 && lists && lists->ticks; },
              [](Tracer& t, bool succeeded, auto event, auto device, auto count, auto lists) {
                if (succeeded && givesResults) t.giveLaunchTimes(event, {lists->ticks, *count}, device, lists->hostNs);
              });
}

void hookQueues() {
  TIMED(zeCommandQueueCreate, kCall).after([](Tracer& t, auto context, auto device, auto desc, auto queue) {
    startPolling();
    t.addQueue(*queue, context, device, *desc);
  });
  TIMED(zeCommandListCreateImmediate, kCall).after([](Tracer& t, auto context, auto device, auto desc, auto list) {
    startPolling();
    t.addImmediateList(*list, context, device, *desc);
  });
  TIMED(zeCommandListCreate, kCall).after([](Tracer& t, auto context, auto device, auto desc, auto list) {
    t.addRegularList(*list, context, device, *desc);
  });
  TIMED(zeCommandListReset, kCall).before([](Tracer& t, auto list) { t.resetList(list); });
  HOOK(zeCommandListDestroy).before([](Tracer& t, auto list) { t.removeList(list); });
  HOOK(zeCommandQueueDestroy).before([](Tracer& t, auto queue) { t.removeQueue(queue); });
  TIMED(zeContextCreate, kCall).after([](Tracer& t, auto driver, auto...) { t.kernels.addDriver(driver); });
  HOOK(zeContextDestroy).before([](Tracer& t, auto context) { t.removeContext(context); });
}

// `Ended` takes the tracer and what was waited for. A wait with a timeout of 0 is a poll, like a query of a status.
template <typename Call, typename Ended>
void onWait(Call call, Ended) {
  call.around(nullptr, [](Tracer& t, bool succeeded, auto handle, auto... timeoutNs) {
    hostCall.isPoll = ((timeoutNs == 0) && ...);
    if (succeeded) Ended{}(t, handle);
  });
}

void hookWaits() {
  const auto idle = [](Tracer& t, auto queue) { t.afterIdle(queue, hostCall.startNs); };
  onWait(TIMED(zeCommandQueueSynchronize, kWait), idle);
  onWait(TIMED(zeCommandListHostSynchronize, kWait), idle);
  onWait(TIMED(zeEventHostSynchronize, kWait), [](Tracer& t, auto event) { t.afterEventWait(event); });
  onWait(TIMED(zeEventQueryStatus, kWait), [](Tracer& t, auto event) { t.afterSignalled(event); });
  const auto collect = [](Tracer& t, auto) { t.collector.collect(); };
  onWait(TIMED(zeFenceHostSynchronize, kWait), collect);
  onWait(TIMED(zeFenceQueryStatus, kWait), collect);
  TIMED(zeDeviceSynchronize, kWait).after(collect);
}

}  // namespace

void hookObjects() {
  for (auto add : {hookKernels, hookEvents, hookQueues, hookWaits}) add();
}

}  // namespace zescope::tracer
