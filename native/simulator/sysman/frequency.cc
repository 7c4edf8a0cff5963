// Frequency domains and their ranges.

#include <cmath>

#include "simulator/sysman/sysman.h"

namespace zescope::sim {
namespace {

constexpr double kMemoryMhz = 1600;

bool isCore(const Component& domain) {
  return domain.type == ZES_FREQ_DOMAIN_GPU;
}

// What the hardware makes of a request.
double granted(double mhz) {
  const double inRange = std::clamp(mhz, model().minMhz, model().maxMhz);
  return std::round(std::round(inRange / model().stepMhz) * model().stepMhz);
}

void zesFrequencyGetProperties(zes_freq_handle_t handle, zes_freq_properties_t* out) {
  const auto domain = component(handle, Part::kFrequency);
  auto& properties = domain->describe(out, ZES_STRUCTURE_TYPE_FREQ_PROPERTIES);
  properties.type = static_cast<zes_freq_domain_t>(domain->type);
  properties.canControl = isCore(*domain);
  properties.min = isCore(*domain) ? model().minMhz : kMemoryMhz;
  properties.max = isCore(*domain) ? model().maxMhz : kMemoryMhz;
}

void zesFrequencyGetAvailableClocks(zes_freq_handle_t handle, uint32_t* count, double* clocks) {
  const bool core = isCore(*component(handle, Part::kFrequency));
  const size_t steps = core ? std::lround((model().maxMhz - model().minMhz) / model().stepMhz) : 0;
  list(steps + 1, count, clocks,
       [&](double& mhz, uint32_t step) { mhz = core ? granted(model().minMhz + step * model().stepMhz) : kMemoryMhz; });
}

void zesFrequencyGetRange(zes_freq_handle_t handle, zes_freq_range_t* range) {
  const auto domain = component(handle, Part::kFrequency);
  const Reading reading(*domain);
  *range = {orSentinel(domain->tileState().minMhz, isCore(*domain)),
            orSentinel(domain->tileState().maxMhz, isCore(*domain))};
}

void zesFrequencySetRange(zes_freq_handle_t handle, const zes_freq_range_t* asked) {
  const auto domain = component(handle, Part::kFrequency);
  zes_freq_range_t range{std::round(asked->min), std::round(asked->max)};
  failIf(range.min > range.max, ZE_RESULT_ERROR_INVALID_ARGUMENT);
  requireSupported(isCore(*domain));
  failIf(conditions().frequencyDenied, ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS);
  if (range.min == -1 && range.max == -1) {
    failIf(conditions().noDefaultFrequencies, ZE_RESULT_ERROR_UNKNOWN);
    range = {model().minMhz, model().maxMhz};
  }
  // Energy up to now is spent at the old clock.
  const Reading reading(*domain);
  Tile& tile = domain->tileState();
  // Two writes, in the order that keeps the minimum below the maximum.
  const bool maximumFirst = range.min > tile.maxMhz;
  (maximumFirst ? tile.maxMhz : tile.minMhz) = granted(maximumFirst ? range.max : range.min);
  failIf(conditions().frequencyHalfWritten, ZE_RESULT_ERROR_UNKNOWN);
  tile.minMhz = granted(range.min);
  tile.maxMhz = granted(range.max);
}

void zesFrequencyGetState(zes_freq_handle_t handle, zes_freq_state_t* out) {
  const auto domain = component(handle, Part::kFrequency);
  auto& current = blank(out, ZES_STRUCTURE_TYPE_FREQ_STATE);
  const Reading reading(*domain);
  const Activity& activity = reading.activity;
  const bool core = isCore(*domain);
  const double volts = std::round(620 + 430 * activity.mhz / model().maxMhz) / 1000;
  current.currentVoltage = orSentinel(volts, core && !model().integrated());
  current.request = orSentinel(granted(activity.requestedMhz), core);
  current.tdp = orSentinel(model().maxMhz, core && !model().integrated());
  current.efficient = orSentinel(model().efficientMhz, core);
  current.actual = core ? orSentinel(granted(activity.mhz)) : kMemoryMhz;
  if (!core) return;
  current.throttleReasons = activity.throttleReasons;
  reading.emit("frequency.actual", current.actual);
  reading.emit("frequency.request", current.request);
  reading.emit("frequency.voltage", current.currentVoltage);
  reading.emit("frequency.throttleReasons", current.throttleReasons);
}

void zesFrequencyGetThrottleTime(zes_freq_handle_t handle, zes_freq_throttle_time_t* out) {
  const auto domain = component(handle, Part::kFrequency);
  requireSupported(isCore(*domain) && !model().integrated());
  const Reading reading(*domain);
  *out = {static_cast<uint64_t>(reading.physics.throttledUs), reading.timestampUs};
}

}  // namespace

SIM_TABLE(zesGetFrequency, zes_frequency_dditable_t) {
  table->pfnGetProperties = SIM_ENTRY(zesFrequencyGetProperties);
  table->pfnGetAvailableClocks = SIM_ENTRY(zesFrequencyGetAvailableClocks);
  table->pfnGetRange = SIM_ENTRY(zesFrequencyGetRange);
  table->pfnSetRange = SIM_ENTRY(zesFrequencySetRange);
  table->pfnGetState = SIM_ENTRY(zesFrequencyGetState);
  table->pfnGetThrottleTime = SIM_ENTRY(zesFrequencyGetThrottleTime);
}

}  // namespace zescope::sim
