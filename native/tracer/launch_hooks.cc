// The calls that append a command to a list.

#include "tracer/hook.h"

namespace zescope::tracer {
namespace {

// `Describe` takes the tracer and the call's arguments, and gives the launch's record.
template <typename Call, typename Describe>
void onLaunch(Call call, Describe) {
  call.around([](Tracer& t, ListHandle list,
                 auto&... rest) { t.beforeLaunch(list, Describe{}(t, list, rest...), dependenciesIn(rest...)); },
              [](Tracer& t, bool succeeded, ListHandle list, auto&...) { t.afterLaunch(list, succeeded); });
}

void hookKernels() {
  const auto direct = [](Tracer& t, auto, auto kernel, auto groups, auto...) {
    return t.describeKernel(kernel, groups);
  };
  onLaunch(TIMED(zeCommandListAppendLaunchKernel, kLaunch), direct);
  onLaunch(TIMED(zeCommandListAppendLaunchCooperativeKernel, kLaunch), direct);
  onLaunch(TIMED(zeCommandListAppendLaunchKernelWithParameters, kLaunch), direct);
  onLaunch(TIMED(zeCommandListAppendLaunchKernelWithArguments, kLaunch),
           [](Tracer& t, auto, auto kernel, ze_group_count_t groups, GroupSize size, auto...) {
             t.kernels.setGroupSize(kernel, size);
             return t.describeKernel(kernel, &groups);
           });
  onLaunch(TIMED(zeCommandListAppendLaunchKernelIndirect, kLaunch),
           [](Tracer& t, auto, auto kernel, auto...) { return t.describeKernel(kernel, nullptr); });
  onLaunch(TIMED(zeCommandListAppendLaunchMultipleKernelsIndirect, kLaunch), [](Tracer& t, auto...) {
    return t.describeOther(RecordType::kKernel, "Several kernels, launched indirectly");
  });
}

void hookCopies() {
  const auto copy = [](Tracer& t, auto list, auto to, auto from, size_t size, auto...) {
    return t.describeCopy(list, from, to, size);
  };
  onLaunch(TIMED(zeCommandListAppendMemoryCopy, kLaunch), copy);
  onLaunch(TIMED(zeCommandListAppendMemoryCopyWithParameters, kLaunch), copy);
  onLaunch(TIMED(zexCommandListAppendMemoryCopyWithParameters, kLaunch), copy);
  onLaunch(TIMED(zeCommandListAppendMemoryCopyFromContext, kLaunch),
           [](Tracer& t, auto, auto, auto, auto, size_t size, auto...) {
             return t.describeOther(RecordType::kCopy, "Copy between contexts", size);
           });
  onLaunch(TIMED(zeCommandListAppendMemoryCopyRegion, kLaunch),
           [](Tracer& t, auto list, auto to, auto, auto, auto, auto from, const ze_copy_region_t* box, auto...) {
             return t.describeCopy(list, from, to, box ? size_t{box->width} * box->height * (box->depth ?: 1) : 0);
           });

  const auto fill = [](Tracer& t, auto, auto, auto, auto, size_t size, auto...) { return t.describeFill(size); };
  onLaunch(TIMED(zeCommandListAppendMemoryFill, kLaunch), fill);
  onLaunch(TIMED(zeCommandListAppendMemoryFillWithParameters, kLaunch), fill);
  onLaunch(TIMED(zexCommandListAppendMemoryFillWithParameters, kLaunch), fill);

  const auto between = [](Tracer& t, auto...) { return t.describeOther(RecordType::kCopy, "Copy image to image"); };
  const auto out = [](Tracer& t, auto...) { return t.describeOther(RecordType::kCopy, "Copy image to memory"); };
  const auto in = [](Tracer& t, auto...) { return t.describeOther(RecordType::kCopy, "Copy memory to image"); };
  onLaunch(TIMED(zeCommandListAppendImageCopy, kLaunch), between);
  onLaunch(TIMED(zeCommandListAppendImageCopyRegion, kLaunch), between);
  onLaunch(TIMED(zeCommandListAppendImageCopyToMemory, kLaunch), out);
  onLaunch(TIMED(zeCommandListAppendImageCopyToMemoryExt, kLaunch), out);
  onLaunch(TIMED(zeCommandListAppendImageCopyFromMemory, kLaunch), in);
  onLaunch(TIMED(zeCommandListAppendImageCopyFromMemoryExt, kLaunch), in);
}

// These are not timed, but they use the program's events.
void hookOtherCommands() {
  const auto other = [](Tracer& t, ListHandle list, auto&... rest) { t.beforeCommand(list, dependenciesIn(rest...)); };
  HOOK(zeCommandListAppendBarrier).before(other);
  HOOK(zeCommandListAppendMemoryRangesBarrier).before(other);
  HOOK(zeCommandListAppendSignalEvent).before(other);
  HOOK(zeCommandListAppendWaitOnEvents).before(other);
  HOOK(zeCommandListAppendWriteGlobalTimestamp).before(other);
  HOOK(zeCommandListAppendHostFunction).before(other);
  HOOK(zeCommandListAppendSignalExternalSemaphoreExt).before(other);
  HOOK(zeCommandListAppendWaitExternalSemaphoreExt).before(other);
  HOOK(zeCommandListAppendEventReset).before([](Tracer& t, auto list, auto event) {
    t.beforeDeviceReset(list, event);
  });
  HOOK(zeCommandListAppendQueryKernelTimestamps)
      .before([](Tracer& t, ListHandle list, uint32_t count, EventHandle*& events, auto&... rest) {
        t.beforeCommand(list, dependenciesIn(rest...));
        if (events) events = t.launchEventsFor(list, {events, count});
      });
}

}  // namespace

void hookLaunches() {
  for (auto add : {hookKernels, hookCopies, hookOtherCommands}) add();
}

}  // namespace zescope::tracer
