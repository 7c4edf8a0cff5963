#pragma once

#include "level-zero/sysman/device.h"

namespace zescope::sysman {

// Each domain's properties, available clocks and present range.
Json describeFrequencyDomains(const Device& device);

// `domain` is a place in that list.
void setFrequencyRange(const Device& device, size_t domain, double minMHz, double maxMHz);

}  // namespace zescope::sysman
