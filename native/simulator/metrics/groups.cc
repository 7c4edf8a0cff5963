// Listing and activating metric groups.

#include "simulator/metrics/groups.h"

#include <level_zero/zet_ddi.h>

#include <utility>

#include "common/raw_clock.h"
#include "simulator/metrics/eu_stall.h"

namespace zescope::sim {
namespace {

struct MetricHandle : Object {
  explicit MetricHandle(const Metric& metric) : metric(metric) {}
  const Metric& metric;
};

struct TimestampResolution {
  static constexpr uint32_t kStype = 0x9;
  uint32_t stype;
  const void* pNext;
  uint64_t timerResolution;
  uint64_t timestampValidBits;
};

// Guards the lists that are made on first use, and the active groups.
std::recursive_mutex listMutex;

DeviceMetrics& metricsOf(Device& device) {
  const std::lock_guard guard(listMutex);
  if (device.metrics) return *device.metrics;
  std::vector<std::shared_ptr<Group>> groups;
  for (const MetricSet& set : catalogue()) {
    for (const bool timeBased : {false, true}) groups.push_back(create<Group>(nullptr, device, set, timeBased));
  }
  static const bool stallSampling = (model().family == Family::kMax || isXe2()) && !conditions().metricsDenied;
  if (stallSampling) groups.push_back(create<Group>(nullptr, device, euStallSet(), true));
  for (const auto& tile : device.subDevices) {
    for (size_t index = 0; index < groups.size(); index++) {
      groups[index]->parts.push_back(metricsOf(*tile).groups[index].get());
    }
  }
  device.metrics = std::make_shared<DeviceMetrics>(DeviceMetrics{std::move(groups)});
  return *device.metrics;
}

void zetMetricGroupGet(zet_device_handle_t handle, uint32_t* count, zet_metric_group_handle_t* groups) {
  const auto device = get<Device>(handle);
  if (!session().metrics) {
    *count = 0;
    return failIf(!conditions().oldDriver, ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE);
  }
  failIf(conditions().metricsLibraryOld, ZE_RESULT_ERROR_UNKNOWN);
  listHandles(metricsOf(*device).groups, count, groups);
}

void zetMetricGroupGetProperties(zet_metric_group_handle_t handle, zet_metric_group_properties_t* out) {
  const auto group = get<Group>(handle);
  auto& properties = blank(out, ZET_STRUCTURE_TYPE_METRIC_GROUP_PROPERTIES);
  copyText(properties.name, group->set.name);
  copyText(properties.description, group->set.description);
  properties.samplingType = group->timeBased ? ZET_METRIC_GROUP_SAMPLING_TYPE_FLAG_TIME_BASED
                                             : ZET_METRIC_GROUP_SAMPLING_TYPE_FLAG_EVENT_BASED;
  properties.domain = group->set.domain;
  properties.metricCount = group->columns().size();
  auto* resolution = chained<TimestampResolution>(properties.pNext, TimestampResolution::kStype);
  if (!resolution || conditions().oldDriver) return;
  resolution->timerResolution = model().ticksPerSecond;
  resolution->timestampValidBits = metricTimestampBits();
}

void zetMetricGet(zet_metric_group_handle_t handle, uint32_t* count, zet_metric_handle_t* metrics) {
  const auto group = get<Group>(handle);
  const std::lock_guard guard(listMutex);
  if (group->metricHandles.empty()) {
    for (const Metric& metric : group->columns()) group->metricHandles.push_back(create<MetricHandle>(nullptr, metric));
  }
  listHandles(group->metricHandles, count, metrics);
}

void zetMetricGetProperties(zet_metric_handle_t handle, zet_metric_properties_t* out) {
  const Metric& metric = get<MetricHandle>(handle)->metric;
  auto& properties = blank(out, ZET_STRUCTURE_TYPE_METRIC_PROPERTIES);
  copyText(properties.name, metric.name);
  copyText(properties.description, metric.description);
  copyText(properties.component, metric.component);
  copyText(properties.resultUnits, metric.unit);
  properties.tierNumber = 1;
  properties.metricType = metric.type;
  properties.resultType = metric.valueType;
}

void replaceActive(Device& device, const std::vector<Group*>& groups) {
  const std::lock_guard guard(listMutex);
  auto& active = metricsOf(device).active;
  for (const Group* group : active) {
    if (group->users && !std::ranges::count(groups, group)) violation(group->set.name + " is deactivated while in use");
  }
  active = groups;
  for (size_t tile = 0; tile < device.subDevices.size(); tile++) {
    std::vector<Group*> parts;
    for (const Group* group : groups) parts.push_back(group->parts[tile]);
    replaceActive(*device.subDevices[tile], parts);
  }
}

void zetContextActivateMetricGroups(zet_context_handle_t context, zet_device_handle_t handle, uint32_t count,
                                    zet_metric_group_handle_t* handles) {
  get<Context>(context);
  const auto device = get<Device>(handle);
  failIf(!session().metrics, ZE_RESULT_ERROR_UNINITIALIZED);
  const Exclusive exclusive(*device);
  std::vector<Group*> groups;
  for (uint32_t index = 0; index < count; index++) {
    Group* group = groupOn(*device, handles[index]).get();
    // Intel's driver keeps the last and reports success.
    const auto sameDomain = [&](const Group* other) { return other->set.domain == group->set.domain; };
    if (std::erase_if(groups, sameDomain)) violation("two groups of one domain are activated");
    groups.push_back(group);
  }
  replaceActive(*device, groups);
}

void zetMetricGroupGetGlobalTimestampsExp(zet_metric_group_handle_t handle, ze_bool_t withHost, uint64_t* global,
                                          uint64_t* metricTicks) {
  const int card = get<Group>(handle)->card;
  requirePresent(card);
  const Lock lock;
  const uint64_t nowNs = rawClockNs();
  // As wide as the device's timestamp, so the client has to mask it.
  *metricTicks = lowBits(state().cards[card].clock.ticksAt(nowNs), deviceTimestampBits());
  *global = withHost ? nowNs : *metricTicks;
}

// Set n has the nth group of each source.
void zetDeviceGetConcurrentMetricGroupsExp(zet_device_handle_t device, uint32_t count,
                                           zet_metric_group_handle_t* handles, uint32_t* sizes, uint32_t* setCount) {
  get<Device>(device);
  std::vector<zet_metric_group_handle_t> bySource[kSourceCount];
  for (uint32_t index = 0; index < count; index++) {
    const auto group = get<Group>(handles[index]);
    failIf(!group->device.root != !get<Group>(handles[0])->device.root, ZE_RESULT_ERROR_INVALID_ARGUMENT);
    bySource[group->source()].push_back(handles[index]);
  }
  const uint32_t needed = std::max(bySource[kOa].size(), bySource[kEuStall].size());
  const uint32_t asked = std::exchange(*setCount, needed);
  if (asked == 0) return;
  if (asked != needed) *setCount = 0;
  failIf(asked != needed, ZE_RESULT_ERROR_INVALID_ARGUMENT);
  for (uint32_t set = 0; set < needed; set++) {
    const auto* first = handles;
    for (const auto& groups : bySource) {
      if (set < groups.size()) *handles++ = groups[set];
    }
    sizes[set] = handles - first;
  }
}

void zetDeviceEnableMetricsExp(zet_device_handle_t device) {
  get<Device>(device);
  failIf(conditions().metricsLibrariesMissing, ZE_RESULT_ERROR_UNINITIALIZED);
  session().metrics = true;
}

}  // namespace

const std::vector<Metric>& Group::columns() {
  std::call_once(described_, [&] {
    columns_ = set.metrics;
    if (source() == kOa) std::ranges::move(metadata(!timeBased), std::back_inserter(columns_));
  });
  return columns_;
}

std::vector<Group*> Group::onTiles() {
  return parts.empty() ? std::vector{this} : parts;
}

bool Group::isActive() const {
  const std::lock_guard guard(listMutex);
  return std::ranges::count(device.metrics->active, this);
}

std::shared_ptr<Group> groupOn(const Device& device, zet_metric_group_handle_t handle) {
  auto group = get<Group>(handle);
  if (&group->device != &device) reject("the group belongs to another device");
  return group;
}

bool kernelRefuses(const Tile& tile, Source source) {
  const bool queried = source == kOa && tile.queryOwner && tile.queryOwner != self();
  return conditions().metricsDenied || conditions().otherProfiler || tile.streamerOwner[source] || queried;
}

SIM_TABLE(zetGetContext, zet_context_dditable_t) {
  table->pfnActivateMetricGroups = SIM_ENTRY(zetContextActivateMetricGroups);
}

SIM_TABLE(zetGetMetricGroup, zet_metric_group_dditable_t) {
  table->pfnGet = SIM_ENTRY(zetMetricGroupGet);
  table->pfnGetProperties = SIM_ENTRY(zetMetricGroupGetProperties);
  table->pfnCalculateMetricValues = SIM_ENTRY(zetMetricGroupCalculateMetricValues);
}

SIM_TABLE(zetGetMetricGroupExp, zet_metric_group_exp_dditable_t) {
  table->pfnCalculateMultipleMetricValuesExp = SIM_ENTRY(zetMetricGroupCalculateMultipleMetricValuesExp);
  if (offers(version, 5)) setSlot(table, 1, SIM_ENTRY(zetMetricGroupGetGlobalTimestampsExp));
}

SIM_TABLE(zetGetMetric, zet_metric_dditable_t) {
  table->pfnGet = SIM_ENTRY(zetMetricGet);
  table->pfnGetProperties = SIM_ENTRY(zetMetricGetProperties);
}

SIM_TABLE(zetGetDeviceExp, void) {
  if (offers(version, 10)) setSlot(table, 0, SIM_ENTRY(zetDeviceGetConcurrentMetricGroupsExp));
  if (offers(version, 13)) setSlot(table, 2, SIM_ENTRY(zetDeviceEnableMetricsExp));
}

}  // namespace zescope::sim
