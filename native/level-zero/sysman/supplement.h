#pragma once

#include "level-zero/sysman/linux/gpu.h"
#include "polling/sensor.h"

namespace zescope::sysman {

// Takes from the kernel what Sysman withholds from this user or gets wrong, and names what keeps the rest from them.
void supplement(polling::Card& card, const kernel::Gpu& gpu);

}  // namespace zescope::sysman
