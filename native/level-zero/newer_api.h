#pragma once

// Calls newer than the API 1.4 headers of Debian 12, declared from the specification. They live in our namespace, so
// newer headers that also declare them do no harm.

#include <level_zero/ze_api.h>
#include <level_zero/zet_api.h>

namespace zescope::ze::newer {

// ze_init_driver_type_desc_t, specification 1.10.
struct InitDriverTypeDesc {
  uint32_t stype = 0x00020021;
  const void* pNext = nullptr;
  uint32_t flags = 1;  // GPU drivers
};

ze_result_t zeInitDrivers(uint32_t* count, ze_driver_handle_t* drivers, InitDriverTypeDesc* desc);

// ze_device_ip_version_ext_t, specification 1.5. It is chained to a device's properties.
struct DeviceIpVersion {
  uint32_t stype = 0x1000f;
  const void* pNext = nullptr;
  uint32_t ipVersion = 0;
};

// zex_kernel_register_file_size_exp_t, of Intel's driver. It is chained to a kernel's properties.
struct KernelRegisterFileSize {
  uint32_t stype = 0x30012;
  const void* pNext = nullptr;
  uint32_t registers = 0;
};

// zet_metric_global_timestamps_resolution_exp_t, specification 1.5. It is chained to a group's properties.
struct MetricTimestampsResolution {
  uint32_t stype = 0x9;
  const void* pNext = nullptr;
  uint64_t ticksPerSecond = 0;
  uint64_t validBits = 0;
};

ze_result_t zetMetricGroupGetGlobalTimestampsExp(zet_metric_group_handle_t group, ze_bool_t synchronizedWithHost,
                                                 uint64_t* hostNs, uint64_t* metricTicks);

}  // namespace zescope::ze::newer
