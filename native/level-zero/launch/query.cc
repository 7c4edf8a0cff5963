#include "level-zero/launch/query.h"

#include <algorithm>

#include "level-zero/metrics/calculate.h"

namespace zescope::launch {
namespace {

std::vector<ze::Group> findGroups(const Engine& engine, const std::vector<std::string>& names) {
  std::vector<ze::Group> groups;
  for (const auto& name : names) {
    const auto group = ze::findGroup(engine.device().handle, name, ze::Sampling::event);
    // The driver would keep the last of them and report success.
    const auto sameDomain = [&](const ze::Group& other) { return other.properties.domain == group.properties.domain; };
    if (std::ranges::any_of(groups, sameDomain))
      throw std::runtime_error(name + " shares its domain with another group");
    groups.push_back(group);
  }
  return groups;
}

}  // namespace

Queries::Activation::Activation(const Engine& engine, const std::vector<ze::Group>& groups) : engine_(engine) {
  std::vector<zet_metric_group_handle_t> handles;
  for (const auto& group : groups) handles.push_back(group.handle);
  ZE_CALL(zetContextActivateMetricGroups, engine.context(), engine.device().handle, handles.size(), handles.data());
}

Queries::Activation::~Activation() {
  ZE_TRY(zetContextActivateMetricGroups, engine_.context(), engine_.device().handle, 0, nullptr);
}

Queries::Queries(const Engine& engine, const std::vector<std::string>& groups)
    : groups_(findGroups(engine, groups)), activation_(engine, groups_) {
  const zet_metric_query_pool_desc_t desc{ZET_STRUCTURE_TYPE_METRIC_QUERY_POOL_DESC, nullptr,
                                          ZET_METRIC_QUERY_POOL_TYPE_PERFORMANCE, 1};
  for (const auto& group : groups_) {
    Slot& slot = slots_.emplace_back(Slot{.ended = {engine, 0}});
    ZE_CALL(zetMetricQueryPoolCreate, engine.context(), engine.device().handle, group.handle, &desc, slot.pool.out());
    ZE_CALL(zetMetricQueryCreate, slot.pool.get(), 0, slot.query.out());
  }
}

void Queries::appendBefore(ze_command_list_handle_t list) {
  for (const Slot& slot : slots_) ZE_CALL(zetCommandListAppendMetricQueryBegin, list, slot.query.get());
}

void Queries::appendAfter(ze_command_list_handle_t list) {
  // Commands of one list may overlap, and the query must not end before the kernel.
  ZE_CALL(zeCommandListAppendBarrier, list, nullptr, 0, nullptr);
  // The validation layer of older loaders refuses a null list of events, even an empty one.
  ze_event_handle_t none = nullptr;
  for (const Slot& slot : slots_) {
    ZE_CALL(zetCommandListAppendMetricQueryEnd, list, slot.query.get(), slot.ended.get(), 0, &none);
  }
}

std::vector<Report> Queries::reports() const {
  std::vector<Report> reports;
  for (size_t index = 0; index < slots_.size(); index++) {
    // GetData cannot say that it is too early.
    ZE_CALL(zeEventHostSynchronize, slots_[index].ended.get(), UINT64_MAX);
    Report report{ze::metricsOf(groups_[index]),
                  ze::calculate(groups_[index], ze::dataOf(slots_[index].query.get())).values};
    if (report.values.size() < report.metrics.size())
      throw std::runtime_error("The driver gave no report for the query");
    reports.push_back(std::move(report));
  }
  return reports;
}

}  // namespace zescope::launch
