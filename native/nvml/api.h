#pragma once

// The part of NVIDIA's management library that we use, declared from its reference manual so that building needs
// nothing of NVIDIA's. Every function only reads.

#include <cstdint>

namespace zescope::nvml {

enum Result : int {
  kSuccess = 0,
  kNotSupported = 3,
  kInsufficientSize = 7,
  kFunctionNotFound = 13,
};

using Device = struct DeviceHandle*;
using GpmSample = struct GpmSampleHandle*;

enum Clock : int { kGraphicsClock = 0, kMemoryClock = 2, kVideoClock = 3 };
enum Thermometer : int { kGpuDie = 0 };
enum Threshold : int { kMemoryMaxThreshold = 2, kGpuMaxThreshold = 3 };
enum PcieCounter : int { kSentKilobytes = 0, kReceivedKilobytes = 1 };
enum EccError : int { kCorrected = 0, kUncorrected = 1 };
enum EccCounter : int { kSinceDriverLoad = 0 };
enum FieldId : unsigned { kMemoryTemperature = 82, kInstantMilliwatts = 186 };

struct PciInfo {
  char legacyBusId[16];
  unsigned domain, bus, device, deviceId, subsystemId;
  char busId[32];
};

struct Memory {
  // The size, with the structure's version in the top byte.
  unsigned version = sizeof(Memory) | 2U << 24;
  uint64_t total, reserved, free, used;
};

struct Utilization {
  unsigned gpu, memory;
};

struct Process {
  unsigned pid;
  // All ones where it is not known.
  uint64_t memoryBytes;
  unsigned gpuInstance, computeInstance;
};

struct Field {
  FieldId id;
  unsigned scope;
  int64_t timestamp, latencyMicroseconds;
  int type;
  Result result;
  // Both of the fields that we ask for are unsigned ints.
  union {
    unsigned number;
    uint64_t widest;
  };
};

struct GpmSupport {
  unsigned version = 1;
  unsigned supported = 0;
};

struct GpmMetric {
  unsigned id;
  Result result;
  double value;
  const char *shortName, *longName, *unit;
};

struct GpmQuery {
  unsigned version = 1;
  unsigned count;
  GpmSample earlier, later;
  // The manual's array has grown with each release (333 in 2025), so this leaves room.
  GpmMetric metrics[1024];
};

extern "C" {
Result nvmlInit_v2();
Result nvmlSystemGetDriverVersion(char* text, unsigned size);
Result nvmlDeviceGetCount_v2(unsigned* count);
Result nvmlDeviceGetHandleByIndex_v2(unsigned index, Device* device);
Result nvmlDeviceGetUUID(Device, char* text, unsigned size);
Result nvmlDeviceGetName(Device, char* text, unsigned size);
Result nvmlDeviceGetSerial(Device, char* text, unsigned size);
Result nvmlDeviceGetBoardPartNumber(Device, char* text, unsigned size);
Result nvmlDeviceGetBrand(Device, unsigned* brand);
Result nvmlDeviceGetNumGpuCores(Device, unsigned* cores);
Result nvmlDeviceGetPciInfo_v3(Device, PciInfo* pci);
Result nvmlDeviceGetMaxPcieLinkGeneration(Device, unsigned* generation);
Result nvmlDeviceGetMaxPcieLinkWidth(Device, unsigned* width);
Result nvmlDeviceGetCurrPcieLinkGeneration(Device, unsigned* generation);
Result nvmlDeviceGetCurrPcieLinkWidth(Device, unsigned* width);
Result nvmlDeviceGetPcieThroughput(Device, PcieCounter, unsigned* kilobytesPerSecond);
Result nvmlDeviceGetPcieReplayCounter(Device, unsigned* replays);
Result nvmlDeviceGetClockInfo(Device, Clock, unsigned* megahertz);
Result nvmlDeviceGetMaxClockInfo(Device, Clock, unsigned* megahertz);
Result nvmlDeviceGetCurrentClocksEventReasons(Device, uint64_t* reasons);
Result nvmlDeviceGetCurrentClocksThrottleReasons(Device, uint64_t* reasons);
Result nvmlDeviceGetPowerUsage(Device, unsigned* milliwatts);
Result nvmlDeviceGetTotalEnergyConsumption(Device, uint64_t* millijoules);
Result nvmlDeviceGetEnforcedPowerLimit(Device, unsigned* milliwatts);
Result nvmlDeviceGetPowerManagementDefaultLimit(Device, unsigned* milliwatts);
Result nvmlDeviceGetPowerManagementLimitConstraints(Device, unsigned* leastMilliwatts, unsigned* mostMilliwatts);
Result nvmlDeviceGetTemperature(Device, Thermometer, unsigned* degrees);
Result nvmlDeviceGetTemperatureThreshold(Device, Threshold, unsigned* degrees);
Result nvmlDeviceGetFieldValues(Device, int count, Field* fields);
Result nvmlDeviceGetUtilizationRates(Device, Utilization* percent);
Result nvmlDeviceGetEncoderUtilization(Device, unsigned* percent, unsigned* periodMicroseconds);
Result nvmlDeviceGetDecoderUtilization(Device, unsigned* percent, unsigned* periodMicroseconds);
Result nvmlDeviceGetMemoryInfo_v2(Device, Memory* memory);
Result nvmlDeviceGetFanSpeed(Device, unsigned* percent);
Result nvmlDeviceGetTotalEccErrors(Device, EccError, EccCounter, uint64_t* errors);
Result nvmlDeviceGetComputeRunningProcesses_v3(Device, unsigned* count, Process* processes);
Result nvmlDeviceGetGraphicsRunningProcesses_v3(Device, unsigned* count, Process* processes);
Result nvmlGpmQueryDeviceSupport(Device, GpmSupport* support);
Result nvmlGpmSampleAlloc(GpmSample* sample);
Result nvmlGpmSampleFree(GpmSample sample);
Result nvmlGpmSampleGet(Device, GpmSample sample);
Result nvmlGpmMetricsGet(GpmQuery* query);
}

}  // namespace zescope::nvml
