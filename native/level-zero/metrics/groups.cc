#include "level-zero/metrics/groups.h"

#include "level-zero/handle.h"

namespace zescope::ze {

std::vector<Group> groupsOf(ze_device_handle_t device) {
  const auto handles = enumerate<zet_metric_group_handle_t>(
      [&](auto count, auto items) { ZE_CALL(zetMetricGroupGet, device, count, items); });
  std::vector<Group> groups;
  for (auto handle : handles) {
    auto& group = groups.emplace_back(Group{handle, {.stype = ZET_STRUCTURE_TYPE_METRIC_GROUP_PROPERTIES}});
    ZE_CALL(zetMetricGroupGetProperties, handle, &group.properties);
  }
  return groups;
}

Group findGroup(ze_device_handle_t device, const std::string& name, Sampling sampling) {
  for (const auto& group : groupsOf(device)) {
    if (group.properties.name == name && group.offers(sampling)) return group;
  }
  throw std::runtime_error(std::string("The device has no ") + (sampling == Sampling::time ? "time" : "event") +
                           "-based metric group " + name);
}

std::vector<zet_metric_properties_t> metricsOf(const Group& group) {
  const auto handles = enumerate<zet_metric_handle_t>(
      [&](auto count, auto items) { ZE_CALL(zetMetricGet, group.handle, count, items); });
  std::vector<zet_metric_properties_t> metrics(handles.size(), {.stype = ZET_STRUCTURE_TYPE_METRIC_PROPERTIES});
  for (size_t i = 0; i < handles.size(); i++) ZE_CALL(zetMetricGetProperties, handles[i], &metrics[i]);
  return metrics;
}

}  // namespace zescope::ze
