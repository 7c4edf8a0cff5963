#pragma once

#include "nvml/library.h"
#include "polling/sensor.h"

namespace zescope::nvml {

// NVML lists no sensors: each is asked, and one that the card lacks answers NOT_SUPPORTED.
std::vector<polling::Sensor> sensorsOf(Device device);

// GPU performance monitoring, on Hopper and later. Throws if the card has none.
polling::Sensor gpmSensor(Device device);

}  // namespace zescope::nvml
