// Initialisation, the device hierarchy and contexts.

#include "simulator/driver/driver.h"

#include <level_zero/ze_ddi.h>

#include <cstdlib>
#include <cstring>
#include <mutex>

namespace zescope::sim {
namespace {

enum class Hierarchy { kComposite, kFlat, kCombined };

// That of Intel's release 26.27, whose habits this driver has. Clients choose their paths by it.
constexpr uint32_t kBuild = 39122;

uint32_t resetsAtStart[kMaxCards];

std::string variable(const char* name) {
  return std::getenv(name) ?: "";
}

Hierarchy chooseHierarchy() {
  const std::string asked = variable("ZE_FLAT_DEVICE_HIERARCHY");
  if (conditions().oldDriver || asked == "COMPOSITE") return Hierarchy::kComposite;
  if (asked == "COMBINED") return Hierarchy::kCombined;
  return asked == "FLAT" || model().family == Family::kMax ? Hierarchy::kFlat : Hierarchy::kComposite;
}

// The mask's entries count the devices of the chosen hierarchy.
bool passesAffinityMask(Hierarchy hierarchy, int card, int tile) {
  const std::string mask = variable("ZE_AFFINITY_MASK");
  const auto has = [&](const std::string& entry) { return ("," + mask + ",").find("," + entry + ",") != mask.npos; };
  if (mask.empty()) return true;
  if (hierarchy != Hierarchy::kComposite) return has(std::to_string(card * model().tiles + tile));
  return has(std::to_string(card)) || has(std::to_string(card) + "." + std::to_string(tile));
}

std::vector<std::shared_ptr<Device>> devicesOfCard(Hierarchy hierarchy, int card) {
  std::vector<std::shared_ptr<Device>> tiles;
  for (int tile = 0; tile < model().tiles; tile++) {
    if (!passesAffinityMask(hierarchy, card, tile)) continue;
    tiles.push_back(create<Device>(nullptr, card, model().tiles > 1 ? tile : kWholeCard));
  }
  // A lone tile stands for its card.
  if (tiles.size() < 2 || hierarchy == Hierarchy::kFlat) return tiles;
  const auto root = create<Device>(nullptr, card, kWholeCard);
  root->subDevices = tiles;
  for (const auto& tile : tiles) tile->root = root.get();
  return hierarchy == Hierarchy::kCombined ? tiles : std::vector{root};
}

ze_result_t start(Session& fresh) {
  if (const ze_result_t result = openGpu()) return result;
  fresh.metrics = variable("ZET_ENABLE_METRICS") == "1";
  if (fresh.metrics && conditions().metricsLibrariesMissing) return ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE;
  const Hierarchy hierarchy = chooseHierarchy();
  // A real B580 has only zesInit. Under a loader that lacks it, the simulated one would have no telemetry at all.
  const bool needsInit = conditions().xe2 || (isXe2() && fresh.loaderHasSysmanInit);
  fresh.legacySysman = variable("ZES_ENABLE_SYSMAN") == "1" && !needsInit && hierarchy == Hierarchy::kComposite;
  for (int card = 0; card < model().cards; card++) {
    for (auto& device : devicesOfCard(hierarchy, card)) {
      const bool ownDriver =
          fresh.drivers.empty() || (conditions().driverPerCard && fresh.drivers.back()->devices.back()->card != card);
      if (ownDriver) fresh.drivers.push_back(create<Driver>(nullptr));
      fresh.drivers.back()->devices.push_back(device);
    }
  }
  return fresh.drivers.empty() ? ZE_RESULT_ERROR_UNINITIALIZED : ZE_RESULT_SUCCESS;
}

ze_result_t initialize() {
  static std::once_flag once;
  std::call_once(once, [] { session().result = start(session()); });
  return session().result;
}

ze_result_t zeInit(ze_init_flags_t flags) {
  return flags == 0 || (flags & ZE_INIT_FLAG_GPU_ONLY) ? initialize() : ZE_RESULT_ERROR_UNINITIALIZED;
}

void zeDriverGet(uint32_t* count, ze_driver_handle_t* drivers) {
  failIf(session().result != ZE_RESULT_SUCCESS, ZE_RESULT_ERROR_UNINITIALIZED);
  listHandles(session().drivers, count, drivers);
}

struct InitDriverTypeDesc {
  uint32_t stype;
  const void* pNext;
  uint32_t flags;
};

ze_result_t zeInitDrivers(uint32_t* count, ze_driver_handle_t* drivers, InitDriverTypeDesc* desc) {
  constexpr uint32_t kStype = 0x00020021;
  constexpr uint32_t kGpuDrivers = 1;
  const ze_result_t result = typed(desc, kStype).flags & kGpuDrivers ? initialize() : ZE_RESULT_ERROR_UNINITIALIZED;
  if (result == ZE_RESULT_SUCCESS) listHandles(session().drivers, count, drivers);
  return result;
}

void zeDriverGetApiVersion(ze_driver_handle_t driver, ze_api_version_t* version) {
  get<Driver>(driver);
  *version = static_cast<ze_api_version_t>(conditions().oldDriver ? ZE_MAKE_VERSION(1, 3) : ZE_MAKE_VERSION(1, 15));
}

void zeDriverGetProperties(ze_driver_handle_t driver, ze_driver_properties_t* out) {
  get<Driver>(driver);
  auto& properties = blank(out, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  properties.driverVersion = 0x01030000 + (conditions().oldDriver ? 24595 : kBuild);
  std::memcpy(properties.uuid.id, &properties.driverVersion, sizeof properties.driverVersion);
}

void zeDriverGetExtensionProperties(ze_driver_handle_t driver, uint32_t* count, ze_driver_extension_properties_t* out) {
  constexpr uint32_t kFirst = ZE_MAKE_VERSION(1, 0), kInOldDriver = 3;
  static constexpr ze_driver_extension_properties_t kExtensions[] = {
      {"ZE_extension_pci_properties", kFirst},
      {"ZE_extension_eu_count", kFirst},
      {"ZE_experimental_global_offset", kFirst},
      {"ZE_extension_memory_free_policies", kFirst},
      {"ZE_extension_device_ip_version", kFirst},
      {"ZE_experimental_event_pool_counter_based", kFirst},
      {"ZE_experimental_immediate_command_list_append", kFirst},
      {"ZE_experimental_command_list_clone", kFirst},
      {"ZE_experimental_mutable_command_list", ZE_MAKE_VERSION(1, 1)},
      {"ZE_experimental_record_replay_graph", kFirst},
      {"ZE_intel_get_driver_version_string", kFirst},
  };
  get<Driver>(driver);
  list(conditions().oldDriver ? kInOldDriver : std::size(kExtensions), count, out,
       [](auto& extension, uint32_t index) { extension = kExtensions[index]; });
}

void zeDriverGetExtensionFunctionAddress(ze_driver_handle_t driver, const char* name, void** out) {
  get<Driver>(driver);
  const auto found = extensionFunctions().find(name);
  failIf(conditions().oldDriver || found == extensionFunctions().end(), ZE_RESULT_ERROR_INVALID_ARGUMENT);
  *out = found->second;
}

// Its size counts no final zero.
void zeIntelGetDriverVersionString(ze_driver_handle_t driver, char* out, size_t* size) {
  get<Driver>(driver);
  const std::string version = "1.15." + std::to_string(kBuild);
  *size = *size ? version.copy(out, *size) : version.size();
}

void zeDriverGetLastErrorDescription(ze_driver_handle_t driver, const char** out) {
  get<Driver>(driver);
  *out = "";
}

void zeContextCreate(ze_driver_handle_t driver, const ze_context_desc_t* desc, ze_context_handle_t* context) {
  typed(desc, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  give(context, *create<Context>(get<Driver>(driver)));
}

void zeContextCreateEx(ze_driver_handle_t driver, const ze_context_desc_t* desc, uint32_t count,
                       ze_device_handle_t* devices, ze_context_handle_t* context) {
  for (uint32_t index = 0; index < count; index++) get<Device>(devices[index]);
  sim::zeContextCreate(driver, desc, context);
}

void zeContextDestroy(ze_context_handle_t context) {
  destroy<Context>(context);
}

void zeContextGetStatus(ze_context_handle_t context) {
  for (const auto& device : static_cast<Driver&>(*get<Context>(context)->parent).devices) requirePresent(device->card);
}

void zeContextMakeMemoryResident(ze_context_handle_t context, ze_device_handle_t device, void*, size_t) {
  get<Context>(context);
  requirePresent(get<Device>(device)->card);
}

}  // namespace

Session& session() {
  static auto* const instance = new Session;
  return *instance;
}

ze_result_t openGpu() {
  static const ze_result_t result = [] {
    if (conditions().noGpu) return ZE_RESULT_ERROR_UNINITIALIZED;
    if (conditions().renderNodeDenied) return ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS;
    self();
    for (int card = 0; card < kMaxCards; card++) resetsAtStart[card] = state().cards[card].resets;
    return ZE_RESULT_SUCCESS;
  }();
  return result;
}

bool isLost(int card) {
  return state().cards[card].lost || state().cards[card].resets != resetsAtStart[card];
}

SIM_TABLE(zeGetGlobal, ze_global_dditable_t) {
  table->pfnInit = SIM_ENTRY(zeInit);
  if (offers(version, 10)) setSlot(table, 1, SIM_ENTRY(zeInitDrivers));
}

SIM_TABLE(zeGetDriver, ze_driver_dditable_t) {
  table->pfnGet = SIM_ENTRY(zeDriverGet);
  table->pfnGetApiVersion = SIM_ENTRY(zeDriverGetApiVersion);
  table->pfnGetProperties = SIM_ENTRY(zeDriverGetProperties);
  table->pfnGetExtensionProperties = SIM_ENTRY(zeDriverGetExtensionProperties);
  table->pfnGetExtensionFunctionAddress = SIM_ENTRY(zeDriverGetExtensionFunctionAddress);
  if (offers(version, 6)) setSlot(table, 6, SIM_ENTRY(zeDriverGetLastErrorDescription));
}

SIM_EXTENSIONS {
  SIM_BY_NAME(zeIntelGetDriverVersionString);
}

SIM_TABLE(zeGetContext, ze_context_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeContextCreate);
  table->pfnCreateEx = SIM_ENTRY(zeContextCreateEx);
  table->pfnDestroy = SIM_ENTRY(zeContextDestroy);
  table->pfnGetStatus = SIM_ENTRY(zeContextGetStatus);
  table->pfnMakeMemoryResident = SIM_ENTRY(zeContextMakeMemoryResident);
}

}  // namespace zescope::sim
