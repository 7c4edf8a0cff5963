#include "level-zero/sysman/device.h"

#include <algorithm>
#include <cstdlib>
#include <exception>

namespace zescope::sysman {
namespace {

// Newer than the API 1.4 headers of Debian 12, so declared here from the specification.
namespace newer {

struct DeviceExtProperties {
  uint32_t stype = 0x2d;
  void* pNext = nullptr;
  uint8_t uuid[16] = {};
  uint32_t type = 0;
  uint32_t flags = 0;
};

struct SubdeviceProperties {
  uint32_t stype = 0x00020004;
  void* pNext = nullptr;
  uint32_t subdeviceId = 0;
  uint8_t uuid[16] = {};
};

using Init = ze_result_t(uint32_t flags);
using DriverGet = ze_result_t(uint32_t* count, zes_driver_handle_t* drivers);
using DeviceGet = ze_result_t(zes_driver_handle_t driver, uint32_t* count, zes_device_handle_t* devices);
using SubdevicesGet = ze_result_t(zes_device_handle_t device, uint32_t* count, SubdeviceProperties* subdevices);

template <typename Function, typename... Arguments>
void call(const char* name, Arguments... arguments) {
  auto* const entry = ze::loader().find<Function>(name);
  ze::check(name, entry ? entry(arguments...) : ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

}  // namespace newer

bool legacyMode() {
  const char* setting = std::getenv("ZES_ENABLE_SYSMAN");
  return setting && std::string_view(setting) == "1";
}

std::vector<zes_device_handle_t> standaloneHandles() {
  newer::call<newer::Init>("zesInit", 0U);
  std::vector<zes_device_handle_t> handles;
  for (auto driver : ze::enumerate<zes_driver_handle_t>(
           [](auto count, auto items) { newer::call<newer::DriverGet>("zesDriverGet", count, items); })) {
    const auto listed = ze::enumerate<zes_device_handle_t>(
        [&](auto count, auto items) { newer::call<newer::DeviceGet>("zesDeviceGet", driver, count, items); });
    handles.insert(handles.end(), listed.begin(), listed.end());
  }
  return handles;
}

polling::Values standaloneTileUuids(zes_device_handle_t handle, uint32_t tiles) {
  polling::Values uuids(tiles, polling::missing("unknown"));
  try {
    for (const auto& tile : ze::enumerate<newer::SubdeviceProperties>([&](auto count, auto items) {
           newer::call<newer::SubdevicesGet>("zesDeviceGetSubDevicePropertiesExp", handle, count, items);
         })) {
      if (tile.subdeviceId < tiles) uuids[tile.subdeviceId] = ze::formatUuid(tile.uuid);
    }
  } catch (const ze::Error& error) {
    uuids.assign(tiles, polling::missing(error));
  }
  return uuids;
}

std::optional<kernel::Gpu> kernelGpuOf(zes_device_handle_t handle, const zes_device_properties_t& properties) {
  for (const std::string_view name : {properties.core.name, properties.modelName}) {
    if (name.find("(simulated)") != std::string_view::npos) return std::nullopt;
  }
  zes_pci_properties_t pci{.stype = ZES_STRUCTURE_TYPE_PCI_PROPERTIES};
  if (ZE_TRY(zesDevicePciGetProperties, handle, &pci) != ZE_RESULT_SUCCESS) return std::nullopt;
  return kernel::Gpu::at(ze::formatPciAddress(pci.address));
}

}  // namespace

Device::Device(zes_device_handle_t standalone) : handle_(standalone) {
  newer::DeviceExtProperties extended;
  properties_.pNext = &extended;
  ZE_CALL(zesDeviceGetProperties, handle_, &properties_);
  properties_.pNext = nullptr;
  // The specification has deprecated `core`, and drivers from before that know only `core`.
  const bool hasExtended = std::ranges::any_of(extended.uuid, [](uint8_t byte) { return byte != 0; });
  uuid_ = ze::formatUuid(hasExtended ? extended.uuid : properties_.core.uuid.id);
  if (extended.type != 0) properties_.core.type = static_cast<ze_device_type_t>(extended.type);
  if (properties_.numSubdevices > 1) tileUuids_ = standaloneTileUuids(handle_, properties_.numSubdevices);
}

Device::Device(const ze::Device& core) : handle_(core.handle), uuid_(core.uuid) {
  ZE_CALL(zesDeviceGetProperties, handle_, &properties_);
  properties_.core = core.properties;
  if (core.tiles.size() < 2) return;
  for (const auto& tile : core.tiles) tileUuids_.emplace_back(tile.uuid);
}

std::vector<Device> Device::discover() {
  std::vector<Device> found;
  std::exception_ptr failure;
  const auto addEach = [&](const auto& candidates) {
    for (const auto& candidate : candidates) {
      try {
        auto& device = found.emplace_back(Device(candidate));
        device.kernelGpu_ = kernelGpuOf(device.handle_, device.properties_);
      } catch (const ze::Error&) {
        // One broken card must not hide the others.
        failure = std::current_exception();
      }
    }
  };
  if (legacyMode()) {
    addEach(ze::devices());
  } else {
    addEach(standaloneHandles());
  }
  // zesInit also starts the drivers of NPUs.
  std::erase_if(found, [](const Device& device) { return device.properties_.core.type > ZE_DEVICE_TYPE_GPU; });
  if (found.empty() && failure) std::rethrow_exception(failure);
  return found;
}

const std::vector<Device>& Device::all() {
  static const auto found = discover();
  return found;
}

}  // namespace zescope::sysman
