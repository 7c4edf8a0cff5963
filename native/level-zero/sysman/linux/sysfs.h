#pragma once

#include "level-zero/sysman/linux/gpu.h"
#include "polling/sensor.h"

namespace zescope::kernel {

// The thermometers and fans of the card's hwmon device. Those that Sysman also knows have its names.
std::vector<polling::Sensor> hwmonThermometers(const Gpu& gpu);
std::vector<polling::Sensor> hwmonFans(const Gpu& gpu);

// Reads the throttle reasons of a tile's GPU clock or media clock. Empty if the kernel publishes none.
std::optional<polling::Reader> throttleReader(const Gpu& gpu, uint32_t tile, bool media);

struct Link {
  int generation;
  int width;
  double bytesPerSecond;
};

// The card's link to the machine, at its fastest and as it is now. Empty for an integrated GPU, and in a virtual
// machine that is shown only the GPU's link within its card.
std::optional<Link> fastestLink(const Gpu& gpu);
std::optional<Link> presentLink(const Gpu& gpu);

}  // namespace zescope::kernel
