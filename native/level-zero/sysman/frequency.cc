#include "level-zero/sysman/frequency.h"

#include "level-zero/sysman/sensors.h"

namespace zescope::sysman {
namespace {

using namespace polling;

constexpr const char* kDomains[] = {"GPU", "Memory", "Media"};
constexpr Throttle kReasons[] = {
    Throttle::power,         Throttle::burstPower,    Throttle::current, Throttle::thermal, Throttle::powerSupply,
    Throttle::softwareRange, Throttle::hardwareRange, Throttle::voltage, Throttle::thermal, Throttle::power,
};

std::vector<zes_freq_handle_t> domainsOf(const Device& device) {
  return ZES_LIST(zes_freq_handle_t, zesDeviceEnumFrequencyDomains, device);
}

zes_freq_properties_t propertiesOf(zes_freq_handle_t domain) {
  zes_freq_properties_t properties{.stype = ZES_STRUCTURE_TYPE_FREQ_PROPERTIES};
  ZE_CALL(zesFrequencyGetProperties, domain, &properties);
  return properties;
}

zes_freq_range_t rangeOf(zes_freq_handle_t domain) {
  zes_freq_range_t range{-1, -1};
  ZE_CALL(zesFrequencyGetRange, domain, &range);
  return range;
}

Values stateOf(zes_freq_handle_t domain) {
  zes_freq_state_t state{.stype = ZES_STRUCTURE_TYPE_FREQ_STATE};
  ZE_CALL(zesFrequencyGetState, domain, &state);
  // An actual frequency of 0 is real: the GPU is asleep.
  return {known(state.actual),       known(state.request), throttleBits(state.throttleReasons, kReasons),
          positive(state.efficient), positive(state.tdp),  positive(state.currentVoltage)};
}

Json describeRange(double min, double max) {
  return min >= 0 && max > 0 ? Json::object({{"minMHz", min}, {"maxMHz", max}}) : missing("unknown");
}

Json availableClocks(zes_freq_handle_t domain) {
  const auto clocks = ze::enumerate<double>(
      [&](auto count, auto items) { ZE_CALL(zesFrequencyGetAvailableClocks, domain, count, items); });
  return clocks.empty() ? missing("unknown") : Json::list({clocks.begin(), clocks.end()});
}

}  // namespace

Sensors frequencySensors(const Device& device) {
  return describeEach(domainsOf(device), [&](auto domain) {
    const auto properties = propertiesOf(domain);
    const Reader state{
        {"actualFrequency", "requestedFrequency", "throttleReasons", "efficientFrequency", "tdpFrequency", "voltage"},
        [=] { return stateOf(domain); }};
    const auto readRange = [=] {
      const auto range = rangeOf(domain);
      return Values{known(range.min), positive(range.max)};
    };
    return Sensor{.tile = device.tileOf(properties),
                  .name = nameAt(kDomains, properties.type, "Domain"),
                  .constants = {{"hardwareMin", positive(properties.min)}, {"hardwareMax", positive(properties.max)}},
                  .readers = {state, {{"rangeMin", "rangeMax"}, readRange, kSeldom}}};
  });
}

Json describeFrequencyDomains(const Device& device) {
  Values described;
  for (auto domain : domainsOf(device)) {
    const auto properties = propertiesOf(domain);
    const auto tile = device.tileOf(properties);
    const auto readRange = [&] {
      const auto range = rangeOf(domain);
      return describeRange(range.min, range.max);
    };
    described.push_back(Json::object({{"tile", tile ? Json(*tile) : Json()},
                                      {"name", nameAt(kDomains, properties.type, "Domain")},
                                      {"canControl", properties.canControl},
                                      {"hardware", describeRange(properties.min, properties.max)},
                                      {"availableMHz", attempt([&] { return availableClocks(domain); })},
                                      {"range", attempt(readRange)}}));
  }
  return Json::list(described);
}

void setFrequencyRange(const Device& device, size_t domain, double minMHz, double maxMHz) {
  const zes_freq_range_t range{minMHz, maxMHz};
  ZE_CALL(zesFrequencySetRange, domainsOf(device).at(domain), &range);
}

}  // namespace zescope::sysman
