#include "tracer/resources.h"

#include <algorithm>

#include "level-zero/metrics/calculate.h"
#include "tracer/names.h"

namespace zescope::tracer {
namespace {

// Each pool is a buffer that the driver makes resident, so they grow.
constexpr uint32_t kFirstEventPool = 256, kLargestEventPool = 8192;
constexpr uint32_t kQueryPool = 256;

// Each line of the setting is a card's UUID, a space and a group's name.
std::string groupWantedOn(const Device& device) {
  for (const std::string& line : listSetting("ZESCOPE_TRACE_GROUPS")) {
    if (line.starts_with(device.place.card + ' ')) return line.substr(device.place.card.size() + 1);
  }
  return {};
}

template <typename Handle>
Handle takeLast(std::vector<Handle>& handles) {
  const Handle last = handles.back();
  handles.pop_back();
  return last;
}

template <typename Handle, typename GiveBack>
std::shared_ptr<Lent<Handle>> lend(Handle handle, GiveBack giveBack) {
  struct Loan : Lent<Handle> {
    Loan(Handle handle, GiveBack giveBack) : Lent<Handle>{handle}, giveBack(giveBack) {}
    ~Loan() {
      if (!this->abandoned) giveBack(this->handle);
    }
    GiveBack giveBack;
  };
  return std::make_shared<Loan>(handle, giveBack);
}

}  // namespace

void Resources::close() {
  closed_ = true;
  for (auto list : std::exchange(lists_, {})) ZE_TRY(zeCommandListDestroy, list);
  for (auto query : std::exchange(queries_, {})) ZE_TRY(zetMetricQueryDestroy, query);
  for (auto pool : std::exchange(queryPools_, {})) ZE_TRY(zetMetricQueryPoolDestroy, pool);
  if (std::exchange(group_, {})) ZE_TRY(zetContextActivateMetricGroups, context, device.handle, 0, nullptr);
  for (auto event : std::exchange(events_, {})) ZE_TRY(zeEventDestroy, event);
  for (auto pool : std::exchange(eventPools_, {})) ZE_TRY(zeEventPoolDestroy, pool);
  freeEvents_.clear();
  freeEvents_.shrink_to_fit();
}

OwnEvent Resources::takeEvent() {
  return lend(freeEvents_.empty() ? makeEvent() : takeLast(freeEvents_), [this](EventHandle event) {
    if (!closed_ && ZE_TRY(zeEventHostReset, event) == ZE_RESULT_SUCCESS) freeEvents_.push_back(event);
  });
}

EventHandle Resources::makeEvent() {
  if (poolUsed_ == poolSize_) {
    // On an in-order list, Intel's driver makes any other pool's events counter-based, and a query of one that is
    // unfinished then blocks for 5 s. Nothing is shared with another process.
    const ze_event_pool_flags_t flags =
        ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP | ZE_EVENT_POOL_FLAG_IPC;
    const ze_event_pool_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, flags,
                                    std::clamp(2 * poolSize_, kFirstEventPool, kLargestEventPool)};
    ze_event_pool_handle_t pool;
    auto handle = device.handle;
    ZE_CALL(zeEventPoolCreate, context, &desc, 1, &handle, &pool);
    eventPools_.push_back(pool);
    poolSize_ = desc.count;
    poolUsed_ = 0;
  }
  const ze_event_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, poolUsed_++, ZE_EVENT_SCOPE_FLAG_HOST};
  EventHandle event;
  ZE_CALL(zeEventCreate, eventPools_.back(), &desc, &event);
  return events_.emplace_back(event);
}

GateList Resources::makeGateList(uint32_t ordinal) {
  const ze_command_list_desc_t desc{ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, nullptr, ordinal};
  ListHandle list;
  ZE_CALL(zeCommandListCreate, context, device.handle, &desc, &list);
  lists_.push_back(list);
  const auto destroy = [this](ListHandle list) {
    if (std::erase(lists_, list)) ZE_TRY(zeCommandListDestroy, list);
  };
  GateList made{{list, destroy}, takeEvent()};
  ZE_CALL(zeCommandListAppendWaitOnEvents, list, 1, &made.gate->handle);
  ZE_CALL(zeCommandListAppendEventReset, list, made.gate->handle);
  ZE_CALL(zeCommandListClose, list);
  return made;
}

Query Resources::takeQuery() {
  if (!std::exchange(askedToCount_, true)) startCounting();
  if (!group_) return nullptr;
  return lend(freeQueries_.empty() ? makeQuery() : takeLast(freeQueries_), [this](zet_metric_query_handle_t query) {
    if (!closed_ && ZE_TRY(zetMetricQueryReset, query) == ZE_RESULT_SUCCESS) freeQueries_.push_back(query);
  });
}

void Resources::startCounting() {
  const std::string name = groupWantedOn(device);
  if (name.empty()) return;
  try {
    group_ = ze::findGroup(device.handle, name, ze::Sampling::event);
    std::string description = device.place.card;
    for (const auto& metric : ze::metricsOf(*group_)) description += std::string("\n") + metric.name;
    log_.define(RecordType::kMetrics, description);
    ZE_CALL(zetContextActivateMetricGroups, context, device.handle, 1, &group_->handle);
    // Activation proves little: the hardware is only claimed with the first pool.
    freeQueries_.push_back(makeQuery());
  } catch (const std::exception& error) {
    if (std::exchange(group_, {})) ZE_TRY(zetContextActivateMetricGroups, context, device.handle, 0, nullptr);
    log_.note(std::string("A process got no counters from ") + device.properties.name + " (" + error.what() +
              "). Only one process at a time can have them; `zescope doctor` checks the permissions.");
  }
}

zet_metric_query_handle_t Resources::makeQuery() {
  if (queries_.size() == queryPools_.size() * kQueryPool) {
    const zet_metric_query_pool_desc_t desc{ZET_STRUCTURE_TYPE_METRIC_QUERY_POOL_DESC, nullptr,
                                            ZET_METRIC_QUERY_POOL_TYPE_PERFORMANCE, kQueryPool};
    zet_metric_query_pool_handle_t pool;
    ZE_CALL(zetMetricQueryPoolCreate, context, device.handle, group_->handle, &desc, &pool);
    queryPools_.push_back(pool);
  }
  zet_metric_query_handle_t query;
  ZE_CALL(zetMetricQueryCreate, queryPools_.back(), queries_.size() % kQueryPool, &query);
  return queries_.emplace_back(query);
}

std::vector<double> Resources::read(const Query& query) const {
  std::vector<double> values;
  for (const auto& value : ze::calculate(*group_, ze::dataOf(query->handle)).values)
    values.push_back(ze::valueAs<double>(value));
  return values;
}

}  // namespace zescope::tracer
