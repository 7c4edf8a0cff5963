#include "level-zero/sysman/sensors.h"

#include <numeric>

namespace zescope::sysman {
namespace {

using namespace polling;

constexpr const char* kThermometers[] = {
    "Hottest",        "GPU",   "Memory",        "Coolest",           "Coolest GPU",
    "Coolest memory", "Board", "Coolest board", "Voltage regulator",
};
constexpr const char* kMemoryTypes[] = {
    "HBM",     "DDR",  "DDR3", "DDR4",  "DDR5",  "LPDDR", "LPDDR3", "LPDDR4", "LPDDR5", "SRAM",
    "L1",      "L3",   "GRF",  "SLM",   "GDDR4", "GDDR5", "GDDR5X", "GDDR6",  "GDDR6X", "GDDR7",
    "LPDDR5X", "HBM2", "DDR2", "HBM2E", "HBM3",  "HBM3E", "HBM4",   "LPDDR6",
};
constexpr const char* kMemoryHealth[] = {"unknown", "good", "degraded", "critical", "to be replaced"};

constexpr double kMicrosecondsPerSecond = 1e6;

Reader memoryUse(zes_mem_handle_t module, bool sharedWithHost) {
  return {{"memoryUsed", "memoryFree", "memorySize", "health"}, [=] {
            zes_mem_state_t state{.stype = ZES_STRUCTURE_TYPE_MEM_STATE};
            ZE_CALL(zesMemoryGetState, module, &state);
            const Json health = nameAt(kMemoryHealth, state.health, "state");
            if (state.size == 0) return Values{missing("unknown"), missing("unknown"), missing("unknown"), health};
            // The kernel's own buffers are always there. It says that all is free to those it will not tell.
            if (!sharedWithHost && state.free == state.size)
              return Values{missing("hidden-use"), missing("hidden-use"), state.size, health};
            // An integrated GPU gives the host's MemAvailable and MemFree, whose difference is not the GPU's use.
            const auto used = sharedWithHost ? missing("host-memory")
                                             : known(static_cast<double>(state.size) - static_cast<double>(state.free));
            return Values{used, state.free, state.size, health};
          }};
}

Reader memoryTraffic(zes_mem_handle_t module) {
  return {{"readBandwidth", "writeBandwidth", "maxBandwidth"},
          [=, read = Rate(kMicrosecondsPerSecond), written = Rate(kMicrosecondsPerSecond)]() mutable {
            zes_mem_bandwidth_t counters{};
            ZE_CALL(zesMemoryGetBandwidth, module, &counters);
            // The driver counts bytes, whatever the specification says of multiplying by 32.
            return Values{read.next(counters.readCounter, counters.timestamp),
                          written.next(counters.writeCounter, counters.timestamp),
                          positive(static_cast<double>(counters.maxBandwidth))};
          }};
}

Reader fanSpeed(zes_fan_handle_t fan, const char* field, zes_fan_speed_units_t units) {
  return {{field}, [=] {
            int32_t speed = -1;
            ZE_CALL(zesFanGetState, fan, units, &speed);
            return Values{known(speed)};
          }};
}

Values errorCounts(zes_ras_handle_t errors) {
  // The driver adds to what it is given. Clearing would need root, and would take the counts from other tools.
  zes_ras_state_t state{.stype = ZES_STRUCTURE_TYPE_RAS_STATE};
  ZE_CALL(zesRasGetState, errors, false, &state);
  Values counts{std::accumulate(std::begin(state.category), std::end(state.category), uint64_t{0})};
  counts.insert(counts.end(), state.category, state.category + ZES_RAS_ERROR_CAT_DISPLAY_ERRORS + 1);
  return counts;
}

}  // namespace

Sensors temperatureSensors(const Device& device) {
  return describeEach(ZES_LIST(zes_temp_handle_t, zesDeviceEnumTemperatureSensors, device), [&](auto thermometer) {
    zes_temp_properties_t properties{.stype = ZES_STRUCTURE_TYPE_TEMP_PROPERTIES};
    ZE_CALL(zesTemperatureGetProperties, thermometer, &properties);
    const auto read = [=] {
      double degrees = 0;
      ZE_CALL(zesTemperatureGetState, thermometer, &degrees);
      return Values{degrees};
    };
    return Sensor{.tile = device.tileOf(properties),
                  .name = nameAt(kThermometers, properties.type, "Sensor"),
                  .constants = {{"maxTemperature", positive(properties.maxTemperature)}},
                  .readers = {{{"temperature"}, read}}};
  });
}

Sensors memorySensors(const Device& device) {
  return describeEach(ZES_LIST(zes_mem_handle_t, zesDeviceEnumMemoryModules, device), [&](auto module) {
    zes_mem_properties_t properties{.stype = ZES_STRUCTURE_TYPE_MEM_PROPERTIES};
    ZE_CALL(zesMemoryGetProperties, module, &properties);
    const bool sharedWithHost = device.properties().core.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED;
    const bool typeKnown = static_cast<size_t>(properties.type) < std::size(kMemoryTypes);
    return Sensor{.tile = device.tileOf(properties),
                  .name = sharedWithHost ? "Host memory" : "Memory",
                  .constants = {{"type", typeKnown ? Json(kMemoryTypes[properties.type]) : missing("unknown")}},
                  .readers = {memoryUse(module, sharedWithHost), memoryTraffic(module)}};
  });
}

Sensors fanSensors(const Device& device) {
  return describeEach(ZES_LIST(zes_fan_handle_t, zesDeviceEnumFans, device), [&](auto fan) {
    zes_fan_properties_t properties{.stype = ZES_STRUCTURE_TYPE_FAN_PROPERTIES};
    ZE_CALL(zesFanGetProperties, fan, &properties);
    return Sensor{.tile = device.tileOf(properties),
                  .name = "Fan",
                  .constants = {{"maxFanSpeed", positive(properties.maxRPM)}},
                  .readers = {fanSpeed(fan, "fanSpeed", ZES_FAN_SPEED_UNITS_RPM),
                              fanSpeed(fan, "fanLevel", ZES_FAN_SPEED_UNITS_PERCENT)}};
  });
}

Sensors errorSensors(const Device& device) {
  return describeEach(ZES_LIST(zes_ras_handle_t, zesDeviceEnumRasErrorSets, device), [&](auto errors) {
    zes_ras_properties_t properties{.stype = ZES_STRUCTURE_TYPE_RAS_PROPERTIES};
    ZE_CALL(zesRasGetProperties, errors, &properties);
    return Sensor{.tile = device.tileOf(properties),
                  .name = properties.type == ZES_RAS_ERROR_TYPE_CORRECTABLE ? "Correctable" : "Uncorrectable",
                  .readers = {{{"errors", "resets", "programmingErrors", "driverErrors", "computeErrors",
                                "nonComputeErrors", "cacheErrors", "displayErrors"},
                               [=] { return errorCounts(errors); }}}};
  });
}

}  // namespace zescope::sysman
