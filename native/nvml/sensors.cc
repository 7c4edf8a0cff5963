#include "nvml/sensors.h"

#include <map>

namespace zescope::nvml {
namespace {

using namespace polling;

constexpr double kMilli = 1000;
constexpr double kBytesPerKilobyte = 1024;
constexpr Throttle kReasons[] = {
    Throttle::idle,    Throttle::softwareRange, Throttle::power,       Throttle::hardwareSlowdown, Throttle::syncBoost,
    Throttle::thermal, Throttle::thermal,       Throttle::powerSupply, Throttle::displayClock,
};

Reader single(const char* field, std::function<Json()> read, std::chrono::milliseconds interval = {}) {
  return {{field}, [read = std::move(read)] { return Values{read()}; }, interval};
}

unsigned fieldOf(Device device, FieldId id) {
  Field field{.id = id};
  NVML_CALL(nvmlDeviceGetFieldValues, device, 1, &field);
  check("nvmlDeviceGetFieldValues", field.result);
  return field.number;
}

Json throttleReasonsOf(Device device) {
  uint64_t reasons = 0;
  // Renamed in driver 535.
  auto result = NVML_TRY(nvmlDeviceGetCurrentClocksEventReasons, device, &reasons);
  if (result == kFunctionNotFound) result = NVML_TRY(nvmlDeviceGetCurrentClocksThrottleReasons, device, &reasons);
  check("nvmlDeviceGetCurrentClocksEventReasons", result);
  return throttleBits(reasons, kReasons);
}

Sensor clockSensor(Device device, const char* name, Clock clock) {
  Sensor sensor{.kind = "frequency",
                .name = name,
                .constants = {{"requestedFrequency", missing("unknown")},
                              {"hardwareMax",
                               attempt([&] { return NVML_GET(unsigned, nvmlDeviceGetMaxClockInfo, device, clock); })}},
                .readers = {single("actualFrequency",
                                   [=] { return NVML_GET(unsigned, nvmlDeviceGetClockInfo, device, clock); })}};
  if (clock == kGraphicsClock)
    sensor.readers.push_back(single("throttleReasons", [=] { return throttleReasonsOf(device); }));
  return sensor;
}

Json wattsOf(Device device) {
  try {
    return fieldOf(device, kInstantMilliwatts) / kMilli;
  } catch (const std::runtime_error&) {
    // Older drivers have only this, which on most cards is the mean of the last second.
    return NVML_GET(unsigned, nvmlDeviceGetPowerUsage, device) / kMilli;
  }
}

Sensor powerSensor(Device device) {
  const auto allowedLimit = [&](bool highest) {
    return attempt([&] {
      unsigned least = 0;
      const auto most = NVML_GET(unsigned, nvmlDeviceGetPowerManagementLimitConstraints, device, &least);
      return (highest ? most : least) / kMilli;
    });
  };
  const auto defaultLimit = [&] {
    return NVML_GET(unsigned, nvmlDeviceGetPowerManagementDefaultLimit, device) / kMilli;
  };
  const auto joules = [=] { return known(NVML_GET(uint64_t, nvmlDeviceGetTotalEnergyConsumption, device), kMilli); };
  const auto limit = [=] { return NVML_GET(unsigned, nvmlDeviceGetEnforcedPowerLimit, device) / kMilli; };
  return {.kind = "power",
          .name = "Card",
          .constants = {{"defaultLimit", attempt(defaultLimit)},
                        {"minLimit", allowedLimit(false)},
                        {"maxLimit", allowedLimit(true)}},
          .readers = {single("power", [=] { return wattsOf(device); }), single("energy", joules),
                      single("sustainedLimit", limit, kSeldom)}};
}

Sensor thermometer(Device device, const char* name, Threshold threshold, std::function<Json()> read) {
  const auto maximum = [&] {
    return positive(NVML_GET(unsigned, nvmlDeviceGetTemperatureThreshold, device, threshold));
  };
  return {.kind = "temperature",
          .name = name,
          .constants = {{"maxTemperature", attempt(maximum)}},
          .readers = {single("temperature", std::move(read))}};
}

Sensor engine(const char* name, std::function<Json()> read) {
  return {.kind = "engine", .name = name, .readers = {single("utilization", std::move(read))}};
}

std::vector<Sensor> engineSensors(Device device) {
  const auto encoder = [=] {
    unsigned percent = 0;
    NVML_GET(unsigned, nvmlDeviceGetEncoderUtilization, device, &percent);
    return percent;
  };
  const auto decoder = [=] {
    unsigned percent = 0;
    NVML_GET(unsigned, nvmlDeviceGetDecoderUtilization, device, &percent);
    return percent;
  };
  return {engine("All engines", [=] { return NVML_GET(Utilization, nvmlDeviceGetUtilizationRates, device).gpu; }),
          engine("Encode engine", encoder), engine("Decode engine", decoder)};
}

Sensor memorySensor(Device device) {
  const auto read = [=] {
    const auto memory = NVML_GET(Memory, nvmlDeviceGetMemoryInfo_v2, device);
    return Values{memory.used, memory.free, memory.total};
  };
  return {.kind = "memory", .name = "Memory", .readers = {{{"memoryUsed", "memoryFree", "memorySize"}, read}}};
}

Sensor linkSensor(Device device) {
  const auto traffic = [=](PcieCounter counter) {
    return [=] { return NVML_GET(unsigned, nvmlDeviceGetPcieThroughput, device, counter) * kBytesPerKilobyte; };
  };
  const auto link = [=] {
    return Values{NVML_GET(unsigned, nvmlDeviceGetCurrPcieLinkGeneration, device),
                  NVML_GET(unsigned, nvmlDeviceGetCurrPcieLinkWidth, device)};
  };
  return {.kind = "pcie",
          .name = "PCIe",
          .readers = {single("received", traffic(kReceivedKilobytes)),
                      single("sent", traffic(kSentKilobytes)),
                      single("replays", [=] { return NVML_GET(unsigned, nvmlDeviceGetPcieReplayCounter, device); }),
                      {{"linkGeneration", "linkWidth"}, link, kSeldom}}};
}

Sensor errorSensor(Device device, const char* name, EccError type) {
  const auto read = [=] { return NVML_GET(uint64_t, nvmlDeviceGetTotalEccErrors, device, type, kSinceDriverLoad); };
  return {.kind = "errors", .name = name, .readers = {single("errors", read)}};
}

template <typename List>
std::vector<Process> listProcesses(const char* call, List list) {
  constexpr int kTries = 8;
  unsigned count = 32;
  for (int tried = 1;; tried++) {
    std::vector<Process> processes(count);
    const auto result = list(&count, processes.data());
    if (result == kInsufficientSize && tried < kTries) {
      count *= 2;
      continue;
    }
    check(call, result);
    processes.resize(std::min<size_t>(count, processes.size()));
    return processes;
  }
}

Json processesOf(Device device) {
  struct Use {
    uint64_t memoryBytes;
    Values engines;
  };
  std::map<unsigned, Use> uses;
  const auto add = [&](const char* engine, const std::vector<Process>& processes) {
    for (const auto& process : processes) {
      uses[process.pid].memoryBytes = process.memoryBytes;
      uses[process.pid].engines.emplace_back(engine);
    }
  };
  add("compute", listProcesses("nvmlDeviceGetComputeRunningProcesses_v3", [&](auto count, auto items) {
        return NVML_TRY(nvmlDeviceGetComputeRunningProcesses_v3, device, count, items);
      }));
  add("3D", listProcesses("nvmlDeviceGetGraphicsRunningProcesses_v3", [&](auto count, auto items) {
        return NVML_TRY(nvmlDeviceGetGraphicsRunningProcesses_v3, device, count, items);
      }));
  Values described;
  for (const auto& [pid, use] : uses) {
    described.push_back(
        Json::object({{"pid", pid},
                      {"memoryBytes", use.memoryBytes == UINT64_MAX ? missing("unknown") : Json(use.memoryBytes)},
                      {"sharedBytes", missing("unknown")},
                      {"engines", Json::list(use.engines)}}));
  }
  return Json::list(described);
}

}  // namespace

std::vector<Sensor> sensorsOf(Device device) {
  std::vector<Sensor> sensors{
      clockSensor(device, "GPU", kGraphicsClock),
      clockSensor(device, "Memory", kMemoryClock),
      clockSensor(device, "Media", kVideoClock),
      powerSensor(device),
      thermometer(device, "GPU", kGpuMaxThreshold,
                  [=] { return NVML_GET(unsigned, nvmlDeviceGetTemperature, device, kGpuDie); }),
      // Cards without this sensor answer 0.
      thermometer(device, "Memory", kMemoryMaxThreshold, [=] { return positive(fieldOf(device, kMemoryTemperature)); }),
      memorySensor(device),
      linkSensor(device),
      {.kind = "fan",
       .name = "Fan",
       .readers = {single("fanLevel", [=] { return NVML_GET(unsigned, nvmlDeviceGetFanSpeed, device); })}},
      errorSensor(device, "Correctable", kCorrected),
      errorSensor(device, "Uncorrectable", kUncorrected),
      {.kind = "processes", .readers = {single("processes", [=] { return processesOf(device); })}},
  };
  for (auto& sensor : engineSensors(device)) sensors.push_back(std::move(sensor));
  return sensors;
}

}  // namespace zescope::nvml
