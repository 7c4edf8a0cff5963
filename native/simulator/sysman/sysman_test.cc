#include <level_zero/zes_api.h>

#include "simulator/testing/scenario.h"

namespace zescope::sim {

namespace newer {
ze_result_t zesInit(uint32_t flags);
ze_result_t zesDriverGet(uint32_t* count, zes_driver_handle_t* drivers);
ze_result_t zesDriverGetDeviceByUuidExp(zes_driver_handle_t driver, ze_device_uuid_t uuid, zes_device_handle_t* device,
                                        ze_bool_t* onSubdevice, uint32_t* subdeviceId);
}  // namespace newer

namespace {

constexpr char kLegacy[] = "ZES_ENABLE_SYSMAN=1";
constexpr char kMax[] = "ZESCOPE_SIMULATOR_MODEL=max";
constexpr char kComposite[] = "ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE";

#define LIST(Handle, function) \
  ze::enumerate<Handle>([](auto count, auto items) { ZE_CALL(function, ze::devices()[0].handle, count, items); })

ze_result_t readProperties(zes_device_handle_t device) {
  zes_device_properties_t properties{ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES};
  return ZE_TRY(zesDeviceGetProperties, device, &properties);
}

zes_freq_state_t stateOf(zes_freq_handle_t domain) {
  zes_freq_state_t current{ZES_STRUCTURE_TYPE_FREQ_STATE};
  ZE_CALL(zesFrequencyGetState, domain, &current);
  return current;
}

CLIENT_TEST("legacy Sysman needs the composite hierarchy", kLegacy, kMax) {
  CHECK(readProperties(ze::devices()[0].handle) == ZE_RESULT_ERROR_UNINITIALIZED);
}

CLIENT_TEST("zesInit finds a card by its tile's UUID and takes no core handle", kMax) {
  using newer::zesDriverGet, newer::zesDriverGetDeviceByUuidExp, newer::zesInit;
  const auto tile = ze::devices()[3];
  if (!loaderIsNewer()) return;
  ZE_CALL(zesInit, 0);
  auto* driver =
      ze::enumerate<zes_driver_handle_t>([](auto count, auto items) { ZE_CALL(zesDriverGet, count, items); })[0];
  zes_device_handle_t card = nullptr;
  ze_bool_t onTile = false;
  uint32_t index = 0;
  CHECK_RESULT(ERROR_INVALID_ARGUMENT, zesDriverGetDeviceByUuidExp, driver, ze_device_uuid_t{}, &card, &onTile, &index);
  CHECK_RESULT(SUCCESS, zesDriverGetDeviceByUuidExp, driver, tile.properties.uuid, &card, &onTile, &index);
  CHECK((onTile && index == 1));
  CHECK(readProperties(card) == ZE_RESULT_SUCCESS);
  CHECK(readProperties(tile.handle) == ZE_RESULT_ERROR_UNINITIALIZED);
  CHECK_VIOLATION("a core handle");
}

CLIENT_TEST("a frequency range is checked and stepped and holds the clock", kLegacy) {
  auto* domain = LIST(zes_freq_handle_t, zesDeviceEnumFrequencyDomains)[0];
  const auto set = [&](zes_freq_range_t range) {
    const auto result = ZE_TRY(zesFrequencySetRange, domain, &range);
    ZE_CALL(zesFrequencyGetRange, domain, &range);
    return std::vector{static_cast<int>(result), static_cast<int>(range.min), static_cast<int>(range.max)};
  };
  CHECK(set({10, 1033}) == std::vector{0, 300, 1050});
  CHECK(stateOf(domain).actual == 1050);
  CHECK(set({600, -1}) == std::vector<int>{ZE_RESULT_ERROR_INVALID_ARGUMENT, 300, 1050});
  CHECK(set({-1, -1}) == std::vector{0, 300, 2400});
  state().conditions.frequencyHalfWritten = true;
  CHECK(set({500, 900}) == std::vector<int>{ZE_RESULT_ERROR_UNKNOWN, 500, 2400});
}

CLIENT_TEST("an episode slows one tile and lowers its power", kLegacy, kMax, kComposite) {
  state().conditions.noiseless = true;
  state().cards[0].tiles[1].episodes.add() = {0, UINT64_MAX, ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT, 800};
  const auto clocks = LIST(zes_freq_handle_t, zesDeviceEnumFrequencyDomains);
  CHECK(stateOf(clocks[0]).throttleReasons == 0);
  CHECK(stateOf(clocks[2]).throttleReasons == ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT);
  CHECK(stateOf(clocks[2]).actual == 800);

  const auto watts = [](zes_pwr_handle_t domain) {
    zes_power_energy_counter_t first{}, last{};
    ZE_CALL(zesPowerGetEnergyCounter, domain, &first);
    waitUntil(
        [&] { return !ZE_TRY(zesPowerGetEnergyCounter, domain, &last) && last.timestamp > first.timestamp + 10'000; });
    return static_cast<double>(last.energy - first.energy) / static_cast<double>(last.timestamp - first.timestamp);
  };
  const auto domains = LIST(zes_pwr_handle_t, zesDeviceEnumPowerDomains);
  // Half the clock leaves a quarter of the power above the 62 W of idling.
  CHECK((watts(domains[2]) - 62) * 4 == doctest::Approx(watts(domains[1]) - 62).epsilon(0.01));
  CHECK(watts(domains[0]) == doctest::Approx(watts(domains[1]) + watts(domains[2])).epsilon(0.01));
}

CLIENT_TEST("RAS counts are added to the caller's and clearing needs root", kLegacy, kMax, kComposite) {
  state().cards[0].tiles[0].rasErrors[0][ZES_RAS_ERROR_CAT_CACHE_ERRORS] = 3;
  auto* errors = LIST(zes_ras_handle_t, zesDeviceEnumRasErrorSets)[0];
  zes_ras_state_t counts{ZES_STRUCTURE_TYPE_RAS_STATE};
  for (int time = 0; time < 2; time++) ZE_CALL(zesRasGetState, errors, false, &counts);
  CHECK(counts.category[ZES_RAS_ERROR_CAT_CACHE_ERRORS] == 6);
  CHECK_RESULT(ERROR_INSUFFICIENT_PERMISSIONS, zesRasGetState, errors, true, &counts);
}

CLIENT_TEST("the process list can outgrow the caller's array", kLegacy) {
  auto* device = ze::devices()[0].handle;
  state().conditions.processArrivals = 1;
  uint32_t count = 0;
  ZE_CALL(zesDeviceProcessesGetState, device, &count, nullptr);
  CHECK(count == 1);
  zes_process_state_t process{ZES_STRUCTURE_TYPE_PROCESS_STATE};
  CHECK_RESULT(ERROR_INVALID_SIZE, zesDeviceProcessesGetState, device, &count, &process);
  CHECK(count == 2);
}

}  // namespace
}  // namespace zescope::sim
