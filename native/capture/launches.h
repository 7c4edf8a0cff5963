// Counts launches, and puts a snapshot's reads around those that are wanted.
#pragma once

#include "opencl-layer/driver.h"

namespace zescope::capture {

void watchLaunches(cl_icd_dispatch& layer);

}  // namespace zescope::capture
