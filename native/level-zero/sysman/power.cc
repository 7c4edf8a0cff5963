#include "level-zero/sysman/sensors.h"
#include "polling/energy.h"

namespace zescope::sysman {
namespace {

using namespace polling;

constexpr const char* kDomains[] = {"Card", "Card", "Package", "Tile", "Memory", "GPU"};
constexpr double kMilli = 1000;

// In milliwatts and milliamperes.
struct Limits {
  int32_t sustained = -1;
  int32_t burst = -1;
  int32_t peak = -1;
  int32_t peakCurrent = -1;
};

Limits listedLimits(zes_pwr_handle_t domain) {
  Limits limits;
  const auto listed = ze::enumerate<zes_power_limit_ext_desc_t>(
      [&](auto count, auto items) { ZE_CALL(zesPowerGetLimitsExt, domain, count, items); },
      {.stype = ZES_STRUCTURE_TYPE_POWER_LIMIT_EXT_DESC});
  // `enabled` is not consulted: Intel's driver leaves it unset for limits that are in force.
  for (const auto& limit : listed) {
    if (limit.source == ZES_POWER_SOURCE_BATTERY) continue;
    if (limit.limitUnit == ZES_LIMIT_UNIT_CURRENT) {
      if (limit.level == ZES_POWER_LEVEL_PEAK) limits.peakCurrent = limit.limit;
      continue;
    }
    if (limit.level == ZES_POWER_LEVEL_SUSTAINED) limits.sustained = limit.limit;
    if (limit.level == ZES_POWER_LEVEL_BURST) limits.burst = limit.limit;
    if (limit.level == ZES_POWER_LEVEL_PEAK) limits.peak = limit.limit;
  }
  return limits;
}

Limits limitsOf(zes_pwr_handle_t domain) {
  try {
    return listedLimits(domain);
  } catch (const ze::Error& error) {
    // A loader over a driver that predates the call answers one of these.
    if (error.result != ZE_RESULT_ERROR_UNSUPPORTED_FEATURE && error.result != ZE_RESULT_ERROR_UNINITIALIZED) throw;
  }
  zes_power_sustained_limit_t sustained{};
  zes_power_burst_limit_t burst{};
  zes_power_peak_limit_t peak{};
  ZE_CALL(zesPowerGetLimits, domain, &sustained, &burst, &peak);
  return {sustained.enabled ? sustained.power : -1, burst.enabled ? burst.power : -1, peak.powerAC};
}

Reader limitReader(zes_pwr_handle_t domain) {
  const auto read = [=] {
    const auto limits = limitsOf(domain);
    return Values{positive(limits.sustained, kMilli), positive(limits.burst, kMilli), positive(limits.peak, kMilli),
                  positive(limits.peakCurrent, kMilli)};
  };
  return {{"sustainedLimit", "burstLimit", "peakLimit", "peakCurrentLimit"}, read, kSeldom};
}

Reader energyReader(zes_pwr_handle_t domain) {
  return {{"power", "energy"}, [=, meter = EnergyMeter()]() mutable {
            zes_power_energy_counter_t counter{};
            ZE_CALL(zesPowerGetEnergyCounter, domain, &counter);
            return meter.next(counter.energy, counter.timestamp);
          }};
}

}  // namespace

Sensors powerSensors(const Device& device) {
  return describeEach(ZES_LIST(zes_pwr_handle_t, zesDeviceEnumPowerDomains, device), [&](auto domain) {
    zes_power_limit_ext_desc_t defaultLimit{.stype = ZES_STRUCTURE_TYPE_POWER_LIMIT_EXT_DESC};
    zes_power_ext_properties_t extended{.stype = ZES_STRUCTURE_TYPE_POWER_EXT_PROPERTIES,
                                        .defaultLimit = &defaultLimit};
    zes_power_properties_t properties{.stype = ZES_STRUCTURE_TYPE_POWER_PROPERTIES, .pNext = &extended};
    // Intel's driver fails this for a card whose default limit it cannot read, though the energy counter works.
    ZE_TRY(zesPowerGetProperties, domain, &properties);
    // Drivers call a tile's whole power its package, its stack or nothing at all.
    const bool wholeTile = properties.onSubdevice && extended.domain <= ZES_POWER_DOMAIN_STACK;
    return Sensor{
        .tile = device.tileOf(properties),
        .name = wholeTile ? "Tile" : nameAt(kDomains, extended.domain, "Domain"),
        .constants = {{"defaultLimit", positive(std::max(defaultLimit.limit, properties.defaultLimit), kMilli)},
                      {"minLimit", positive(properties.minLimit, kMilli)},
                      {"maxLimit", positive(properties.maxLimit, kMilli)}},
        .readers = {energyReader(domain), limitReader(domain)}};
  });
}

}  // namespace zescope::sysman
