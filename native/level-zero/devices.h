#pragma once

#include <string>
#include <vector>

#include "level-zero/loader.h"

namespace zescope::ze {

struct Device {
  ze_driver_handle_t driver;
  ze_device_handle_t handle;
  // Read with stype DEVICE_PROPERTIES_1_2, so timerResolution is in ticks per second.
  ze_device_properties_t properties;
  std::string uuid;
  std::vector<Device> tiles;
};

// Initialises the GPU drivers, by zeInitDrivers where it exists and by zeInit where it does not.
const std::vector<ze_driver_handle_t>& drivers();

// Every GPU of every driver.
std::vector<Device> devices();

// The 8-4-4-4-12 form, last byte first, as Intel's tools print it.
std::string formatUuid(const uint8_t (&id)[16]);

}  // namespace zescope::ze
