// Stands in for libnvidia-ml in tests, with fixed answers. Card 0 has GPM, card 1 has none, and card 2 cannot be
// opened. Functions that it lacks stand for an older driver. While the file that FAKE_NVML_LOST names exists, the cards
// are lost.

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#pragma GCC visibility push(default)
#include "nvml/api.h"
#pragma GCC visibility pop

namespace zescope::nvml {

struct DeviceHandle {
  unsigned index;
};
struct GpmSampleHandle {
  unsigned order;
};

namespace {

constexpr auto kInvalidArgument = Result{2};
constexpr auto kNoPermission = Result{4};
constexpr auto kDriverNotLoaded = Result{9};
constexpr auto kGpuIsLost = Result{15};
DeviceHandle cards[] = {{0}, {1}};

template <typename Answer, typename Value>
Result give(Answer* answer, Value value) {
  const char* lost = std::getenv("FAKE_NVML_LOST");
  if (lost && access(lost, F_OK) == 0) return kGpuIsLost;
  *answer = value;
  return kSuccess;
}

Result print(char* text, unsigned size, const char* format, unsigned index) {
  std::snprintf(text, size, format, index);
  return kSuccess;
}

}  // namespace

Result nvmlInit_v2() {
  return std::getenv("FAKE_NVML_NO_DRIVER") ? kDriverNotLoaded : kSuccess;
}
Result nvmlDeviceGetCount_v2(unsigned* count) {
  return give(count, 3);
}
Result nvmlDeviceGetHandleByIndex_v2(unsigned index, Device* device) {
  return index < 2 ? give(device, &cards[index]) : kNoPermission;
}
Result nvmlDeviceGetUUID(Device device, char* text, unsigned size) {
  return print(text, size, "GPU-ABCDEF00-1111-2222-3333-44444444444%u", device->index);
}
Result nvmlDeviceGetName(Device device, char* text, unsigned size) {
  return print(text, size, "Fake GPU %u", device->index);
}
Result nvmlDeviceGetSerial(Device, char*, unsigned) {
  return kNoPermission;
}
Result nvmlDeviceGetPciInfo_v3(Device device, PciInfo* pci) {
  return give(pci, PciInfo{.bus = 0x1a + device->index});
}
Result nvmlDeviceGetClockInfo(Device, Clock clock, unsigned* megahertz) {
  return give(megahertz, clock == kGraphicsClock ? 1755 : 2619);
}
Result nvmlDeviceGetCurrentClocksThrottleReasons(Device device, uint64_t* reasons) {
  constexpr uint64_t kIdle = 0x1;
  constexpr uint64_t kPowerCapAndThermal = 0x4 | 0x20;
  return give(reasons, device->index == 0 ? kPowerCapAndThermal : kIdle);
}
Result nvmlDeviceGetPowerUsage(Device, unsigned* milliwatts) {
  return give(milliwatts, 70'250);
}
Result nvmlDeviceGetTotalEnergyConsumption(Device, uint64_t* millijoules) {
  thread_local uint64_t total = 1'000'000;
  return give(millijoules, total += 2500);
}
Result nvmlDeviceGetTemperature(Device, Thermometer, unsigned* degrees) {
  return give(degrees, 71);
}
Result nvmlDeviceGetFieldValues(Device device, int, Field* field) {
  field->result = device->index == 0 ? kSuccess : kNotSupported;
  return give(&field->number, field->id == kInstantMilliwatts ? 698'500 : 64);
}
Result nvmlDeviceGetUtilizationRates(Device, Utilization* percent) {
  return give(percent, Utilization{97, 40});
}
Result nvmlDeviceGetMemoryInfo_v2(Device, Memory* memory) {
  if (memory->version != 0x02000028) return kInvalidArgument;
  return give(memory, Memory{.total = 80ULL << 30, .reserved = 1ULL << 30, .free = 76ULL << 30, .used = 3ULL << 30});
}
Result nvmlDeviceGetFanSpeed(Device, unsigned*) {
  return kNotSupported;
}
Result nvmlDeviceGetComputeRunningProcesses_v3(Device device, unsigned* count, Process* processes) {
  const unsigned room = *count;
  *count = device->index == 0 ? 40 : 0;
  if (room < *count) return kInsufficientSize;
  // The first is init. The others lie above any pid, as those of another container may.
  for (unsigned place = 0; place < *count; place++)
    processes[place] = {place ? 5'000'000 + place : 1, place ? UINT64_MAX : 4096};
  return kSuccess;
}
Result nvmlDeviceGetGraphicsRunningProcesses_v3(Device, unsigned* count, Process*) {
  return give(count, 0);
}

Result nvmlGpmQueryDeviceSupport(Device device, GpmSupport* support) {
  return give(&support->supported, device->index == 0);
}
Result nvmlGpmSampleAlloc(GpmSample* sample) {
  *sample = new GpmSampleHandle{};
  return kSuccess;
}
Result nvmlGpmSampleFree(GpmSample sample) {
  delete sample;
  return kSuccess;
}
Result nvmlGpmSampleGet(Device, GpmSample sample) {
  static std::atomic<unsigned> taken;
  return give(&sample->order, ++taken);
}
// Each metric's value is its id, and NVLink's are not supported.
Result nvmlGpmMetricsGet(GpmQuery* query) {
  if (query->version != 1 || query->earlier->order >= query->later->order) return kInvalidArgument;
  for (unsigned place = 0; place < query->count; place++) {
    auto& metric = query->metrics[place];
    metric.result = metric.id < 60 ? kSuccess : kNotSupported;
    metric.value = metric.id;
  }
  return kSuccess;
}

}  // namespace zescope::nvml
