#include "level-zero/devices.h"

#include <cstdio>

#include "level-zero/handle.h"
#include "level-zero/newer_api.h"

namespace zescope::ze {
namespace {

std::vector<ze_driver_handle_t> initialise() {
  using newer::zeInitDrivers;
  newer::InitDriverTypeDesc gpus;
  try {
    return enumerate<ze_driver_handle_t>([&](auto count, auto items) { ZE_CALL(zeInitDrivers, count, items, &gpus); });
  } catch (const Error& error) {
    // A new loader over a driver that predates the call answers one of these.
    if (error.result != ZE_RESULT_ERROR_UNSUPPORTED_FEATURE && error.result != ZE_RESULT_ERROR_UNINITIALIZED) throw;
  }
  ZE_CALL(zeInit, ZE_INIT_FLAG_GPU_ONLY);
  return enumerate<ze_driver_handle_t>([](auto count, auto items) { ZE_CALL(zeDriverGet, count, items); });
}

Device describe(ze_driver_handle_t driver, ze_device_handle_t handle) {
  Device device{driver, handle, {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2}};
  ZE_CALL(zeDeviceGetProperties, handle, &device.properties);
  device.uuid = formatUuid(device.properties.uuid.id);
  const auto tiles = enumerate<ze_device_handle_t>(
      [&](auto count, auto items) { ZE_CALL(zeDeviceGetSubDevices, handle, count, items); });
  // The sub-devices of a tile are compute slices, which have no counters or sensors of their own.
  if (!(device.properties.flags & ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE)) {
    for (auto tile : tiles) device.tiles.push_back(describe(driver, tile));
  }
  return device;
}

}  // namespace

const std::vector<ze_driver_handle_t>& drivers() {
  static const auto found = initialise();
  return found;
}

std::vector<Device> devices() {
  std::vector<Device> found;
  for (auto driver : drivers()) {
    const auto handles =
        enumerate<ze_device_handle_t>([&](auto count, auto items) { ZE_CALL(zeDeviceGet, driver, count, items); });
    for (auto handle : handles) {
      auto device = describe(driver, handle);
      if (device.properties.type == ZE_DEVICE_TYPE_GPU) found.push_back(std::move(device));
    }
  }
  return found;
}

std::string formatUuid(const uint8_t (&id)[16]) {
  std::string text;
  for (int position = 0; position < 16; position++) {
    if (position == 4 || position == 6 || position == 8 || position == 10) text += '-';
    char digits[3];
    std::snprintf(digits, sizeof digits, "%02x", id[15 - position]);
    text += digits;
  }
  return text;
}

}  // namespace zescope::ze
