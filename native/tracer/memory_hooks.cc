// The calls that allocate and free memory.

#include "tracer/hook.h"

namespace zescope::tracer {

void hookMemory() {
  TIMED(zeMemAllocDevice, kAllocate).after([](Tracer& t, auto context, auto, auto size, auto, auto device, auto made) {
    t.addAllocation(*made, context, device, size);
  });
  TIMED(zeMemAllocShared, kAllocate)
      .after([](Tracer& t, auto context, auto, auto, auto size, auto, auto device, auto made) {
        t.addAllocation(*made, context, device, size);
      });
  TIMED(zeMemAllocHost, kAllocate).after([](Tracer&, auto, auto, auto size, auto...) { hostCall.bytes = size; });
  TIMED(zePhysicalMemCreate, kAllocate).after([](Tracer& t, auto context, auto device, auto desc, auto made) {
    t.addAllocation(*made, context, desc->flags & kHostPhysicalMemory ? nullptr : device, desc->size);
  });

  // Beforehand, since another thread may be given the address as soon as it is free.
  const auto remove = [](Tracer& t, auto, auto memory) { hostCall.bytes = t.allocations.remove(memory); };
  TIMED(zeMemFree, kAllocate).before(remove);
  TIMED(zePhysicalMemDestroy, kAllocate).before(remove);
  TIMED(zeMemFreeExt, kAllocate).before([](Tracer& t, auto, auto, auto memory) {
    hostCall.bytes = t.allocations.remove(memory);
  });
  TIMED(zeImageCreate, kAllocate).alone();
  TIMED(zeContextMakeMemoryResident, kAllocate).alone();
}

}  // namespace zescope::tracer
