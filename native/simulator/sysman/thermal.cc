// Power, temperature and fans.

#include <cmath>

#include "simulator/device/noise.h"
#include "simulator/sysman/sysman.h"

namespace zescope::sim {
namespace {

constexpr int32_t kMaxRpm = 3000;
constexpr int32_t kSustainedWindowMs = 28'000;

double jitter(const Reading& reading) {
  return conditions().noiseless ? 0 : noise(reading.timestampUs);
}

void zesTemperatureGetProperties(zes_temp_handle_t handle, zes_temp_properties_t* out) {
  const auto sensor = component(handle, Part::kTemperature);
  auto& properties = sensor->describe(out, ZES_STRUCTURE_TYPE_TEMP_PROPERTIES);
  properties.type = static_cast<zes_temp_sensors_t>(sensor->type);
  properties.maxTemperature = conditions().sentinels ? 0 : kThrottleCelsius + 5;
}

void zesTemperatureGetState(zes_temp_handle_t handle, double* celsius) {
  static constexpr const char* kNames[] = {"temperature.global", "temperature.gpu", "temperature.memory"};
  const auto sensor = component(handle, Part::kTemperature);
  const Reading reading(*sensor);
  const double core = reading.physics.celsius;
  const double value = sensor->type == ZES_TEMP_SENSORS_MEMORY ? 30 + (core - 30) * 0.7 : core;
  // Sensors give whole degrees, and too little jitter to move a held value.
  *celsius = reading.emit(kNames[sensor->type], std::round(value + 0.45 * jitter(reading)));
}

// In milliwatts. Only a whole discrete card has limits.
int32_t limitOf(const Component& domain, double factor) {
  const auto milliwatts = static_cast<int32_t>(model().limitWatts * model().tiles * factor * 1000);
  return orSentinel(milliwatts, domain.tile == kWholeCard && !model().integrated());
}

void requireLimits(const Component& domain) {
  requireSupported(domain.tile == kWholeCard && !model().integrated());
  requirePresent(domain.card);
}

void zesPowerGetProperties(zes_pwr_handle_t handle, zes_power_properties_t* out) {
  const auto domain = component(handle, Part::kPower);
  auto& properties = domain->describe(out, ZES_STRUCTURE_TYPE_POWER_PROPERTIES);
  properties.defaultLimit = limitOf(*domain, 1);
  properties.minLimit = limitOf(*domain, 0.5);
  properties.maxLimit = limitOf(*domain, 1.2);
  auto* extended = chained<zes_power_ext_properties_t>(properties.pNext, ZES_STRUCTURE_TYPE_POWER_EXT_PROPERTIES);
  if (!extended) return;
  extended->domain = properties.onSubdevice || model().integrated() ? ZES_POWER_DOMAIN_PACKAGE : ZES_POWER_DOMAIN_CARD;
  if (extended->defaultLimit) extended->defaultLimit->limit = properties.defaultLimit;
}

void zesPowerGetEnergyCounter(zes_pwr_handle_t handle, zes_power_energy_counter_t* out) {
  static zes_power_energy_counter_t latest[kMaxCards][kMaxTiles + 1];
  const auto domain = component(handle, Part::kPower);
  failIf(conditions().sensorsDenied, ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS);
  const Reading reading(*domain);
  auto& counter = latest[domain->card][domain->tile + 1];
  if (!conditions().energyFrozen || !counter.timestamp) {
    counter = {static_cast<uint64_t>(reading.physics.microjoules), reading.timestampUs};
  }
  *out = counter;
  reading.emit("energy", static_cast<double>(counter.energy));
  reading.emit("power", reading.watts);
}

void zesPowerGetLimits(zes_pwr_handle_t handle, zes_power_sustained_limit_t* sustained, zes_power_burst_limit_t* burst,
                       zes_power_peak_limit_t* peak) {
  const auto domain = component(handle, Part::kPower);
  requireLimits(*domain);
  if (sustained) *sustained = {true, limitOf(*domain, 1), orSentinel(kSustainedWindowMs)};
  if (burst) *burst = {false, -1};
  if (peak) *peak = {limitOf(*domain, 1.5), -1};
}

void zesPowerGetLimitsExt(zes_pwr_handle_t handle, uint32_t* count, zes_power_limit_ext_desc_t* limits) {
  const auto domain = component(handle, Part::kPower);
  requireLimits(*domain);
  list(2, count, limits, [&](zes_power_limit_ext_desc_t& limit, uint32_t index) {
    const bool sustained = index == 0;
    blank(&limit, ZES_STRUCTURE_TYPE_POWER_LIMIT_EXT_DESC);
    limit.level = sustained ? ZES_POWER_LEVEL_SUSTAINED : ZES_POWER_LEVEL_PEAK;
    limit.limitUnit = ZES_LIMIT_UNIT_POWER;
    limit.enabled = limit.enabledStateLocked = true;
    limit.interval = sustained ? orSentinel(kSustainedWindowMs) : 0;
    limit.limit = limitOf(*domain, sustained ? 1 : 1.5);
  });
}

void zesFanGetProperties(zes_fan_handle_t handle, zes_fan_properties_t* out) {
  auto& properties = component(handle, Part::kFan)->describe(out, ZES_STRUCTURE_TYPE_FAN_PROPERTIES);
  properties.supportedModes = 1 << ZES_FAN_SPEED_MODE_DEFAULT;
  properties.supportedUnits = 1 << ZES_FAN_SPEED_UNITS_RPM;
  properties.maxRPM = orSentinel(kMaxRpm);
  properties.maxPoints = -1;
}

void zesFanGetState(zes_fan_handle_t handle, zes_fan_speed_units_t units, int32_t* speed) {
  const auto fan = component(handle, Part::kFan);
  requireSupported(units == ZES_FAN_SPEED_UNITS_RPM);
  const Reading reading(*fan);
  const double rpm = std::clamp((reading.physics.celsius - 30) / 65, 0.2, 0.99) * kMaxRpm + 12 * jitter(reading);
  *speed = static_cast<int32_t>(reading.emit("fan", orSentinel(std::round(rpm))));
}

}  // namespace

SIM_TABLE(zesGetTemperature, zes_temperature_dditable_t) {
  table->pfnGetProperties = SIM_ENTRY(zesTemperatureGetProperties);
  table->pfnGetState = SIM_ENTRY(zesTemperatureGetState);
}

SIM_TABLE(zesGetPower, zes_power_dditable_t) {
  table->pfnGetProperties = SIM_ENTRY(zesPowerGetProperties);
  table->pfnGetEnergyCounter = SIM_ENTRY(zesPowerGetEnergyCounter);
  table->pfnGetLimits = SIM_ENTRY(zesPowerGetLimits);
  table->pfnGetLimitsExt = SIM_ENTRY(zesPowerGetLimitsExt);
}

SIM_TABLE(zesGetFan, zes_fan_dditable_t) {
  table->pfnGetProperties = SIM_ENTRY(zesFanGetProperties);
  table->pfnGetState = SIM_ENTRY(zesFanGetState);
}

}  // namespace zescope::sim
