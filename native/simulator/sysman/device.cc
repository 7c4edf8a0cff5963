// Sysman's initialisation, and what it says about a card as a whole.

#include <cstring>
#include <span>

#include "simulator/sysman/sysman.h"

namespace zescope::sim {
namespace {

struct SysmanDevice : Object {
  explicit SysmanDevice(int card) : Object(Kind::kPermanent, card) {}
};

struct SysmanDriver : Object {
  std::vector<std::shared_ptr<SysmanDevice>> devices;
};

struct DeviceExtProperties {
  static constexpr uint32_t kStype = 0x2d;
  uint32_t stype;
  void* pNext;
  ze_device_uuid_t uuid;
  uint32_t type;
  uint32_t flags;
};

struct SubDeviceProperties {
  static constexpr uint32_t kStype = 0x00020004;
  uint32_t stype;
  void* pNext;
  uint32_t subdeviceId;
  ze_device_uuid_t uuid;
};

std::atomic<SysmanDriver*> sysmanDriver = nullptr;

uint32_t subDeviceCount() {
  return model().tiles > 1 ? model().tiles : 0;
}

// Sysman lists every card, whatever the hierarchy and the affinity mask.
SysmanDriver* makeDriver() {
  const auto driver = create<SysmanDriver>(nullptr);
  for (int card = 0; card < model().cards; card++) driver->devices.push_back(create<SysmanDevice>(nullptr, card));
  return driver.get();
}

void zesInit(uint32_t) {
  failIf(openGpu() != ZE_RESULT_SUCCESS, ZE_RESULT_ERROR_UNINITIALIZED);
  if (session().legacySysman) reject("legacy Sysman is already on", ZE_RESULT_ERROR_UNINITIALIZED);
  static SysmanDriver* const driver = makeDriver();
  sysmanDriver = driver;
}

void zesDriverGet(uint32_t* count, zes_driver_handle_t* drivers) {
  failIf(!sysmanDriver, ZE_RESULT_ERROR_UNINITIALIZED);
  listHandles(std::array{sysmanDriver.load()}, count, drivers);
}

void zesDeviceGet(zes_driver_handle_t driver, uint32_t* count, zes_device_handle_t* devices) {
  listHandles(get<SysmanDriver>(driver)->devices, count, devices);
}

void zesDriverGetDeviceByUuidExp(zes_driver_handle_t driver, ze_device_uuid_t uuid, zes_device_handle_t* out,
                                 ze_bool_t* onSubdevice, uint32_t* subdeviceId) {
  for (const auto& device : get<SysmanDriver>(driver)->devices) {
    for (int tile = kWholeCard; tile < static_cast<int>(subDeviceCount()); tile++) {
      if (std::memcmp(uuidOf(device->card, tile).id, uuid.id, sizeof uuid.id) != 0) continue;
      *onSubdevice = tile != kWholeCard;
      if (*onSubdevice) *subdeviceId = tile;
      return give(out, *device);
    }
  }
  throw Failure{ZE_RESULT_ERROR_INVALID_ARGUMENT};
}

void zesDeviceGetSubDevicePropertiesExp(zes_device_handle_t device, uint32_t* count, SubDeviceProperties* out) {
  const int card = sysmanCard(device);
  list(subDeviceCount(), count, out, [&](SubDeviceProperties& properties, uint32_t tile) {
    blank(&properties, SubDeviceProperties::kStype).subdeviceId = tile;
    properties.uuid = uuidOf(card, static_cast<int>(tile));
  });
}

void zesDeviceGetProperties(zes_device_handle_t device, zes_device_properties_t* out) {
  const int card = sysmanCard(device);
  auto& properties = blank(out, ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  properties.core.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
  describe(Device(card, kWholeCard), properties.core);
  properties.core.numSlices *= model().tiles;
  properties.numSubdevices = subDeviceCount();
  const auto known = [](const std::string& text) { return conditions().sentinels ? "unknown" : text; };
  const bool numbered = !model().integrated();
  copyText(properties.serialNumber, numbered ? known("SIM-" + std::to_string(40'217 + card)) : "unknown");
  copyText(properties.boardNumber, numbered ? known("SIMBOARD-" + std::to_string(1 + card)) : "unknown");
  copyText(properties.brandName, known("Intel(R) Corporation"));
  copyText(properties.vendorName, known("Intel(R) Corporation"));
  copyText(properties.modelName, model().name);
  copyText(properties.driverVersion, known("simulated"));
  auto* extended = chained<DeviceExtProperties>(properties.pNext, DeviceExtProperties::kStype);
  if (!extended || !sysmanDriver) return;
  *extended = {extended->stype, extended->pNext, properties.core.uuid, ZE_DEVICE_TYPE_GPU, properties.core.flags};
}

// Intel's driver only ever sets bits here, and follows pNext.
void zesDeviceGetState(zes_device_handle_t device, zes_device_state_t* out) {
  const int card = sysmanCard(device);
  if (typed(out, ZES_STRUCTURE_TYPE_DEVICE_STATE).reset) violation("the structure was not zeroed");
  if (state().cards[card].wedged) out->reset |= ZES_RESET_REASON_FLAG_WEDGED;
  out->repaired = model().family == Family::kMax ? ZES_REPAIR_STATUS_NOT_PERFORMED : ZES_REPAIR_STATUS_UNSUPPORTED;
}

template <Part part, typename Handle>
void listComponents(zes_device_handle_t device, uint32_t* count, Handle* handles) {
  const auto& components = componentsOf(sysmanCard(device), part);
  // Sensors that cannot be opened are left out without a word.
  const bool hidden = conditions().sensorsDenied && (part == Part::kTemperature || part == Part::kEngine);
  listHandles(std::span(components).first(hidden ? 0 : components.size()), count, handles);
}

constexpr auto zesDeviceEnumTemperatureSensors = listComponents<Part::kTemperature, zes_temp_handle_t>;
constexpr auto zesDeviceEnumFrequencyDomains = listComponents<Part::kFrequency, zes_freq_handle_t>;
constexpr auto zesDeviceEnumPowerDomains = listComponents<Part::kPower, zes_pwr_handle_t>;
constexpr auto zesDeviceEnumEngineGroups = listComponents<Part::kEngine, zes_engine_handle_t>;
constexpr auto zesDeviceEnumMemoryModules = listComponents<Part::kMemory, zes_mem_handle_t>;
constexpr auto zesDeviceEnumFans = listComponents<Part::kFan, zes_fan_handle_t>;
constexpr auto zesDeviceEnumRasErrorSets = listComponents<Part::kRas, zes_ras_handle_t>;

void zesDeviceGetCardPowerDomain(zes_device_handle_t device, zes_pwr_handle_t* out) {
  give(out, *componentsOf(sysmanCard(device), Part::kPower).front());
}

// The integrated model stands for a machine whose driver has only legacy Sysman.
bool offersSysmanInit(ze_api_version_t version, uint32_t minor) {
  return offers(version, minor) && (!model().integrated() || conditions().xe2);
}

}  // namespace

int sysmanCard(zes_device_handle_t handle) {
  const auto object = lookUp(handle);
  if (dynamic_cast<SysmanDevice*>(object.get())) return object->card;
  if (sysmanDriver) reject("a core handle is used with zesInit's Sysman", ZE_RESULT_ERROR_UNINITIALIZED);
  failIf(!session().legacySysman, ZE_RESULT_ERROR_UNINITIALIZED);
  return get<Device>(handle)->card;
}

SIM_TABLE(zesGetGlobal, void) {
  if (!offersSysmanInit(version, 5)) return;
  setSlot(table, 0, SIM_ENTRY(zesInit));
  session().loaderHasSysmanInit = true;
}

SIM_TABLE(zesGetDriver, zes_driver_dditable_t) {
  if (offersSysmanInit(version, 5)) setSlot(table, 2, SIM_ENTRY(zesDriverGet));
}

SIM_TABLE(zesGetDriverExp, void) {
  if (offersSysmanInit(version, 9)) setSlot(table, 0, SIM_ENTRY(zesDriverGetDeviceByUuidExp));
}

SIM_TABLE(zesGetDeviceExp, void) {
  if (offersSysmanInit(version, 9)) setSlot(table, 0, SIM_ENTRY(zesDeviceGetSubDevicePropertiesExp));
}

SIM_TABLE(zesGetDevice, zes_device_dditable_t) {
  table->pfnGetProperties = SIM_ENTRY(zesDeviceGetProperties);
  table->pfnGetState = SIM_ENTRY(zesDeviceGetState);
  table->pfnProcessesGetState = SIM_ENTRY(zesDeviceProcessesGetState);
  table->pfnPciGetProperties = SIM_ENTRY(zesDevicePciGetProperties);
  table->pfnPciGetState = SIM_ENTRY(zesDevicePciGetState);
  table->pfnPciGetStats = SIM_ENTRY(zesDevicePciGetStats);
  table->pfnEnumTemperatureSensors = SIM_ENTRY(zesDeviceEnumTemperatureSensors);
  table->pfnEnumFrequencyDomains = SIM_ENTRY(zesDeviceEnumFrequencyDomains);
  table->pfnEnumPowerDomains = SIM_ENTRY(zesDeviceEnumPowerDomains);
  table->pfnGetCardPowerDomain = SIM_ENTRY(zesDeviceGetCardPowerDomain);
  table->pfnEnumEngineGroups = SIM_ENTRY(zesDeviceEnumEngineGroups);
  table->pfnEnumMemoryModules = SIM_ENTRY(zesDeviceEnumMemoryModules);
  table->pfnEnumFans = SIM_ENTRY(zesDeviceEnumFans);
  table->pfnEnumRasErrorSets = SIM_ENTRY(zesDeviceEnumRasErrorSets);
  if (offersSysmanInit(version, 5)) setSlot(table, 29, SIM_ENTRY(zesDeviceGet));
}

}  // namespace zescope::sim
