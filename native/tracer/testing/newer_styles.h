#pragma once

// Styles that need a newer loader and driver than Debian 12's.

#include "tracer/testing/gpu.h"

namespace zescope::testing {

void newerCalls(Gpu& gpu);
void heldBack(Gpu& gpu);
void profiled(Gpu& gpu);
// Through Intel's functions, which are found by name, or through the loader's.
void graph(Gpu& gpu, bool byName);
void changed(Gpu& gpu);
void cloned(Gpu& gpu);

}  // namespace zescope::testing
