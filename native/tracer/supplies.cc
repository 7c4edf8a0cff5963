#include "tracer/supplies.h"

#include "level-zero/metrics/calculate.h"
#include "tracer/names.h"

namespace zescope::tracer {
namespace {

// How many events, queries or places for copies are made at a time.
constexpr uint32_t kBatch = 256;

// Each line of the setting is a card's UUID, a space and a group's name.
std::string groupWantedOn(const Device& device) {
  for (const std::string& line : listSetting("ZESCOPE_TRACE_GROUPS")) {
    if (line.starts_with(device.place.card + ' ')) return line.substr(device.place.card.size() + 1);
  }
  return {};
}

}  // namespace

Queries::Queries(ze_context_handle_t context, const Device& device, const std::string& group, Log& log)
    : context_(context), device_(device.handle), group_(ze::findGroup(device_, group, ze::Sampling::event)) {
  std::string description = device.place.card;
  for (const auto& metric : ze::metricsOf(group_)) description += std::string("\n") + metric.name;
  log.define(RecordType::kMetrics, description);
  auto handle = group_.handle;
  ZE_CALL(zetContextActivateMetricGroups, context_, device_, 1, &handle);
}

Queries::~Queries() {
  for (auto query : all_) ZE_TRY(zetMetricQueryDestroy, query);
  for (auto pool : pools_) ZE_TRY(zetMetricQueryPoolDestroy, pool);
  ZE_TRY(zetContextActivateMetricGroups, context_, device_, 0, nullptr);
}

zet_metric_query_handle_t Queries::take() {
  zet_metric_query_handle_t query;
  if (!free_.empty()) {
    query = free_.back();
    free_.pop_back();
    return query;
  }
  if (all_.size() == pools_.size() * kBatch) {
    const zet_metric_query_pool_desc_t desc{ZET_STRUCTURE_TYPE_METRIC_QUERY_POOL_DESC, nullptr,
                                            ZET_METRIC_QUERY_POOL_TYPE_PERFORMANCE, kBatch};
    zet_metric_query_pool_handle_t pool;
    ZE_CALL(zetMetricQueryPoolCreate, context_, device_, group_.handle, &desc, &pool);
    pools_.push_back(pool);
  }
  ZE_CALL(zetMetricQueryCreate, pools_.back(), all_.size() % kBatch, &query);
  return all_.emplace_back(query);
}

std::vector<double> Queries::read(zet_metric_query_handle_t query) const {
  std::vector<double> values;
  for (const auto& value : ze::calculate(group_, ze::dataOf(query)).values)
    values.push_back(ze::valueAs<double>(value));
  return values;
}

Supplies::~Supplies() {
  for (auto event : events_) ZE_TRY(zeEventDestroy, event);
  for (auto pool : pools_) ZE_TRY(zeEventPoolDestroy, pool);
  for (auto block : blocks_) ZE_TRY(zeMemFree, context, block);
}

std::shared_ptr<Event> Supplies::takeEvent() {
  if (!free_.empty()) {
    auto event = std::move(free_.back());
    free_.pop_back();
    return event;
  }
  if (events_.size() == pools_.size() * kBatch) {
    const ze_event_pool_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                    ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP, kBatch};
    ze_event_pool_handle_t pool;
    ZE_CALL(zeEventPoolCreate, context, &desc, 0, nullptr, &pool);
    pools_.push_back(pool);
  }
  const ze_event_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, static_cast<uint32_t>(events_.size() % kBatch),
                             ZE_EVENT_SCOPE_FLAG_HOST, ZE_EVENT_SCOPE_FLAG_HOST};
  ze_event_handle_t handle;
  ZE_CALL(zeEventCreate, pools_.back(), &desc, &handle);
  events_.push_back(handle);
  return std::make_shared<Event>(Event{.handle = handle, .pool = pools_.back(), .ours = true});
}

std::shared_ptr<Event> Supplies::takeEventForCopy() {
  auto event = takeEvent();
  if (event->copy) return event;
  if (copies_ == blocks_.size() * kBatch) {
    const ze_host_mem_alloc_desc_t desc{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    void* block;
    ZE_CALL(zeMemAllocHost, context, &desc, kBatch * sizeof *event->copy, sizeof *event->copy, &block);
    blocks_.push_back(block);
  }
  event->copy = static_cast<ze_kernel_timestamp_result_t*>(blocks_.back()) + copies_++ % kBatch;
  return event;
}

Queries* Supplies::queriesOn(const Device& device) {
  const auto [entry, isNew] = queries_.try_emplace(&device);
  if (const std::string group = isNew ? groupWantedOn(device) : ""; !group.empty()) {
    try {
      auto queries = std::make_unique<Queries>(context, device, group, log_);
      // Activation proves little: the hardware is only claimed with the first pool.
      queries->giveBack(queries->take());
      entry->second = std::move(queries);
    } catch (const std::exception& error) {
      log_.note(std::string("A process got no counters from ") + device.properties.name + " (" + error.what() +
                "). Only one process at a time can have them; `zescope doctor` checks the permissions.");
    }
  }
  return entry->second.get();
}

}  // namespace zescope::tracer
