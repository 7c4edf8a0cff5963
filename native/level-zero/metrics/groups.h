#pragma once

#include <level_zero/zet_api.h>

#include <string>
#include <vector>

namespace zescope::ze {

enum class Sampling : uint32_t {
  event = ZET_METRIC_GROUP_SAMPLING_TYPE_FLAG_EVENT_BASED,
  time = ZET_METRIC_GROUP_SAMPLING_TYPE_FLAG_TIME_BASED,
};

// The type of an instruction address, whose name changed between specifications.
constexpr auto kIpMetric = static_cast<zet_metric_type_t>(0x7ffffffe);

struct Group {
  zet_metric_group_handle_t handle;
  zet_metric_group_properties_t properties;

  bool offers(Sampling sampling) const { return (properties.samplingType & static_cast<uint32_t>(sampling)) != 0; }
};

// Each device and tile has handles of its own.
std::vector<Group> groupsOf(ze_device_handle_t device);

// A name usually comes twice, once for each sampling. Throws if there is no such group.
Group findGroup(ze_device_handle_t device, const std::string& name, Sampling sampling);

// In the order of a report's values.
std::vector<zet_metric_properties_t> metricsOf(const Group& group);

}  // namespace zescope::ze
