// The calls that make, query, wait for and destroy the program's objects.

#include "common/raw_clock.h"
#include "tracer/hook.h"

namespace zescope::tracer {
namespace {

// What the first half of a call leaves for the second.
thread_local uint64_t waitBeganNs;
thread_local ProgramEvent newPool;

void hookKernels() {
  HOOK(zeKernelCreate).after([](Tracer& t, auto, auto desc, auto kernel) { t.addKernel(*kernel, desc->pKernelName); });
  HOOK(zeKernelSetGroupSize).after([](Tracer& t, auto kernel, auto x, auto y, auto z) {
    t.setGroupSize(kernel, {x, y, z});
  });
  HOOK(zeKernelDestroy).before([](Tracer& t, auto kernel) { t.removeKernel(kernel); });
}

void hookEvents() {
  HOOK(zeEventPoolCreate)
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
  HOOK(zeCommandQueueCreate).after([](Tracer& t, auto context, auto device, auto desc, auto queue) {
    startPolling();
    t.addQueue(*queue, context, device, *desc);
  });
  HOOK(zeCommandListCreateImmediate).after([](Tracer& t, auto context, auto device, auto desc, auto list) {
    startPolling();
    t.addImmediateList(*list, context, device, *desc);
  });
  HOOK(zeCommandListCreate).after([](Tracer& t, auto context, auto device, auto desc, auto list) {
    t.addRegularList(*list, context, device, *desc);
  });
  HOOK(zeCommandListReset).before([](Tracer& t, auto list) { t.resetList(list); });
  HOOK(zeCommandListDestroy).before([](Tracer& t, auto list) { t.removeList(list); });
  HOOK(zeCommandQueueDestroy).before([](Tracer& t, auto queue) { t.removeQueue(queue); });
  HOOK(zeContextDestroy).before([](Tracer& t, auto context) { t.removeContext(context); });
}

void hookWaits() {
  const auto begin = [](Tracer&, auto...) { waitBeganNs = rawClockNs(); };
  const auto idle = [](Tracer& t, bool succeeded, auto queue, auto) {
    if (succeeded) t.afterIdle(queue, waitBeganNs);
  };
  HOOK(zeCommandQueueSynchronize).around(begin, idle);
  HOOK(zeCommandListHostSynchronize).around(begin, idle);

  HOOK(zeEventHostSynchronize).after([](Tracer& t, auto event, auto) { t.afterEventWait(event); });
  HOOK(zeEventQueryStatus).after([](Tracer& t, auto event) { t.afterSignalled(event); });
  const auto collect = [](Tracer& t, auto...) { t.collector.collect(); };
  HOOK(zeFenceHostSynchronize).after(collect);
  HOOK(zeFenceQueryStatus).after(collect);
  HOOK(zeDeviceSynchronize).after(collect);
}

}  // namespace

void hookObjects() {
  for (auto add : {hookKernels, hookEvents, hookQueues, hookWaits}) add();
}

}  // namespace zescope::tracer
