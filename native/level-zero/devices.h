#pragma once

#include <cstdio>
#include <map>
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

// A GPU as users see it, whichever hierarchy the driver lists it in.
struct Card {
  std::string uuid;
  // Empty if the driver does not say.
  std::string pciAddress;
  // By their number on the card. An affinity mask can hide some. An undivided card is its own tile 0.
  std::map<uint32_t, Device> tiles;
  // Hidden ones included, as far as they can be known.
  uint32_t tileCount = 1;
};

std::vector<Card> cards();

// The card of any device handle, and its tile, which is -1 for a whole card. It initialises nothing.
struct Place {
  std::string card;
  int tile;
};

Place placeOf(ze_device_handle_t handle);

// The 8-4-4-4-12 form, last byte first, as Intel's tools print it.
std::string formatUuid(const uint8_t (&id)[16]);

// Such as 0000:03:00.0, from the core API's address or Sysman's.
template <typename Address>
std::string formatPciAddress(const Address& address) {
  char text[40];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", address.domain, address.bus, address.device, address.function);
  return text;
}

}  // namespace zescope::ze
