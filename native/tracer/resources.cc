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
  Handle last = std::move(handles.back());
  handles.pop_back();
  return last;
}

}  // namespace

void OwnEvent::giveBack() {
  event_->lender.takeBack(std::unique_ptr<LentEvent>(event_));
}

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
    auto used = eventsToReset_.empty() ? nullptr : takeLast(eventsToReset_);
    freeEvents_.push_back(used && eventPools.reset({&used->handle, 1}) ? std::move(used) : makeEvent());
  }
  return takeLast(freeEvents_).release();
}

void Resources::takeBack(std::unique_ptr<LentEvent> event) {
  event->seen.reset();
  if (!closed_ && !event->abandoned) eventsToReset_.push_back(std::move(event));
}

std::unique_ptr<LentEvent> Resources::makeEvent() {
  return std::make_unique<LentEvent>(LentEvent{eventPools.make(), *this});
}

bool Resources::prepareEvents(std::mutex& held) {
  if (!inUse_ || closed_ || freeEvents_.size() >= kSpareEvents) return false;
  Events events;
  std::vector<EventHandle> handles;
  while (events.size() < kEventsAtOnce && !eventsToReset_.empty())
    handles.push_back(events.emplace_back(takeLast(eventsToReset_))->handle);
  try {
    const Unlocked unlocked(held);
    if (!eventPools.reset(handles)) events.clear();
    if (events.empty()) std::generate_n(std::back_inserter(events), kEventsAtOnce, [&] { return makeEvent(); });
  } catch (const std::exception&) {
    // The driver is asked again for the next launch, whose failure is reported.
    inUse_ = false;
  }
  if (!closed_) std::ranges::move(events, std::back_inserter(freeEvents_));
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
  const auto giveBack = [this](LentQuery* lent) {
    const std::unique_ptr<LentQuery> query(lent);
    if (!query->abandoned && !closed_ && ZE_TRY(zetMetricQueryReset, query->handle) == ZE_RESULT_SUCCESS)
      freeQueries_.push_back(query->handle);
  };
  return {new LentQuery{freeQueries_.empty() ? makeQuery() : takeLast(freeQueries_)}, giveBack};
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
