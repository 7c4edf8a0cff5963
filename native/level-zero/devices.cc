#include "level-zero/devices.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "level-zero/handle.h"
#include "level-zero/newer_api.h"

namespace zescope::ze {
namespace {

std::vector<ze_driver_handle_t> initialize() {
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

// Drivers before 23.05 mark an undivided card as tile 0 too. Their UUIDs hold only a PCI address, in the first five
// bytes, and they list a tile alone only when an affinity mask names one.
bool marksWholeCards(const ze_device_uuid_t& uuid) {
  const char* mask = std::getenv("ZE_AFFINITY_MASK");
  return std::count(uuid.id + 5, uuid.id + 15, 0) == 10 && !(mask && std::strchr(mask, '.'));
}

// A flat hierarchy lists tiles as if they were cards. Intel's UUIDs still tell them apart: a tile's is its card's, with
// its number plus one in the last byte.
uint32_t tileMark(const Device& device) {
  constexpr uint32_t kIntel = 0x8086;
  const auto& properties = device.properties;
  const bool subDevice = properties.flags & ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE;
  if (properties.vendorId != kIntel || (!subDevice && marksWholeCards(properties.uuid))) return 0;
  return properties.uuid.id[15];
}

std::string pciAddressOf(const Device& device) {
  ze_pci_ext_properties_t pci{.stype = ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
  const bool known = ZE_TRY(zeDevicePciGetPropertiesExt, device.handle, &pci) == ZE_RESULT_SUCCESS;
  return known ? formatPciAddress(pci.address) : "";
}

std::string cardUuid(const Device& device) {
  auto uuid = device.properties.uuid;
  if (device.tiles.empty() && tileMark(device) > 0) uuid.id[15] = 0;
  return formatUuid(uuid.id);
}

void addTiles(Card& card, const Device& device) {
  for (const auto& tile : device.tiles) card.tiles.emplace(tile.properties.subdeviceId, tile);
  if (device.tiles.empty()) card.tiles.emplace(std::max(tileMark(device), 1u) - 1, device);
  const bool divided = !device.tiles.empty() || tileMark(device) > 0;
  if (divided) card.tileCount = std::max(2u, card.tiles.rbegin()->first + 1);
}

}  // namespace

const std::vector<ze_driver_handle_t>& drivers() {
  static const auto found = initialize();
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

std::vector<Card> cards() {
  std::vector<Card> found;
  for (const auto& device : devices()) {
    const auto uuid = cardUuid(device);
    const auto known = std::ranges::find(found, uuid, &Card::uuid);
    addTiles(known == found.end() ? found.emplace_back(Card{uuid, pciAddressOf(device)}) : *known, device);
  }
  return found;
}

Place placeOf(ze_device_handle_t handle) {
  const Device device = describe(nullptr, handle);
  return {cardUuid(device), device.tiles.empty() ? static_cast<int>(tileMark(device)) - 1 : -1};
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
