#include "tracer/resources.h"

#include <algorithm>

#include "level-zero/metrics/calculate.h"

namespace zescope::tracer {
namespace {

// Making an event takes half as long as a launch, so the tracer's thread keeps this many ready.
constexpr size_t kSpareEvents = 2048, kEventsAtOnce = 256;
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

template <typename Lent, typename GiveBack>
std::shared_ptr<Lent> lend(Lent lent, GiveBack giveBack) {
  struct Loan : Lent {
    Loan(Lent lent, GiveBack giveBack) : Lent(lent), giveBack(giveBack) {}
    ~Loan() {
      if (!this->abandoned) giveBack(this->handle);
    }
    GiveBack giveBack;
  };
  return std::make_shared<Loan>(lent, giveBack);
}

}  // namespace

void Resources::close() {
  closed_ = true;
  for (auto list : std::exchange(lists_, {})) ZE_TRY(zeCommandListDestroy, list);
  for (auto query : std::exchange(queries_, {})) ZE_TRY(zetMetricQueryDestroy, query);
  for (auto pool : std::exchange(queryPools_, {})) ZE_TRY(zetMetricQueryPoolDestroy, pool);
  if (std::exchange(group_, {})) ZE_TRY(zetContextActivateMetricGroups, context, device.handle, 0, nullptr);
  eventPools.destroyAll();
  std::exchange(freeEvents_, {});
  std::exchange(eventsToReset_, {});
}

OwnEvent Resources::takeEvent() {
  if (!std::exchange(inUse_, true) || freeEvents_.size() == kSpareEvents / 2) wake_.notify_one();
  if (freeEvents_.empty()) {
    const EventHandle used = eventsToReset_.empty() ? nullptr : takeLast(eventsToReset_);
    freeEvents_.push_back(used && eventPools.reset(used) ? used : eventPools.make());
  }
  return lend(LentEvent{takeLast(freeEvents_), eventPools}, [this](EventHandle event) {
    if (!closed_) eventsToReset_.push_back(event);
  });
}

bool Resources::prepareEvents(std::mutex& held) {
  if (!inUse_ || closed_ || freeEvents_.size() >= kSpareEvents) return false;
  std::vector<EventHandle> events;
  while (events.size() < kEventsAtOnce && !eventsToReset_.empty()) events.push_back(takeLast(eventsToReset_));
  try {
    const Unlocked unlocked(held);
    std::erase_if(events, [&](EventHandle event) { return !eventPools.reset(event); });
    if (events.empty()) std::generate_n(std::back_inserter(events), kEventsAtOnce, [&] { return eventPools.make(); });
  } catch (const std::exception&) {
    // The driver is asked again for the next launch, whose failure is reported.
    inUse_ = false;
  }
  if (!closed_) freeEvents_.insert(freeEvents_.end(), events.begin(), events.end());
  return true;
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
  return lend(LentQuery{freeQueries_.empty() ? makeQuery() : takeLast(freeQueries_)},
              [this](zet_metric_query_handle_t query) {
                if (!closed_ && ZE_TRY(zetMetricQueryReset, query) == ZE_RESULT_SUCCESS) freeQueries_.push_back(query);
              });
}

void Resources::startCounting() {
  const std::string name = groupWantedOn(device);
  if (name.empty()) return;
  try {
    group_ = ze::findGroup(device.handle, name, ze::Sampling::event);
    std::vector<std::string> metrics;
    for (const auto& metric : ze::metricsOf(*group_)) metrics.push_back(metric.name);
    log_.metrics(device.place.card, metrics);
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
