// Query pools, and the queries that bracket launches.

#include <level_zero/zet_ddi.h>

#include <cstring>
#include <list>
#include <utility>

#include "common/raw_clock.h"
#include "simulator/compute/command_list.h"
#include "simulator/metrics/groups.h"

namespace zescope::sim {
namespace {

// Even an idle pool keeps streamers off its tiles.
struct QueryPool : Object {
  QueryPool(Group& group, uint32_t count) : Object(Kind::kQueryPool, group.card), group(group), count(count) {
    for (Group* part : group.onTiles()) {
      bookkeepers.emplace_back(card, part->tileIndex(), group.set.name, group.set.metrics, 0);
      part->tile().queryOwner = self();
      part->tile().queryPools++;
      part->users++;
    }
  }

  void release() {
    const Lock lock;
    bookkeepers.clear();
    for (Group* part : group.onTiles()) {
      if (--part->tile().queryPools == 0) part->tile().queryOwner = 0;
      part->users--;
    }
  }

  Group& group;
  const uint32_t count;
  std::list<Bookkeeper> bookkeepers;
};

// Its members are guarded by the lock.
struct Query : Object {
  explicit Query(int card) : Object(Kind::kQuery, card) {}
  QueryPool& pool() const { return static_cast<QueryPool&>(*parent); }

  uint64_t beginNs = 0;
  uint64_t firstLaunch = 0;
  // One for each tile, once it has ended.
  std::vector<QueryReport> reports;
};

// A whole card's launch is shared out among its tiles.
uint64_t shareOfTile(uint64_t total, const Launch& launch, int tile) {
  const int tiles = launch.tile == kWholeCard ? model().tiles : 1;
  return total / tiles + (tiles > 1 && static_cast<uint64_t>(tile) < total % tiles);
}

// Only this process' own launches count, as a query sees only its own context.
QueryReport measure(const Query& query, int tile, uint64_t endNs) {
  const Clock& clock = state().cards[query.card].clock;
  Workload workload(query.card, tile, endNs);
  const Activity waiting{.mhz = workload.running({.startNs = query.beginNs}).mhz};
  const uint64_t beginTicks = clock.ticksAt(query.beginNs);
  const Report begin{.ticks = beginTicks, .ns = ticksToNs(beginTicks)};
  Report end = begin;
  const auto advanceTo = [&](uint64_t ns, const Activity& activity) {
    if (static_cast<int64_t>(clock.ticksAt(ns) - end.ticks) > 0)
      end.advance(clock.ticksAt(ns), activity, !conditions().noiseless);
  };
  auto& launches = state().launches;
  for (uint64_t number = std::max(query.firstLaunch, launches.first()); number < launches.added; number++) {
    const Launch& launch = launches[number];
    const bool here = launch.card == query.card && (launch.tile == tile || launch.tile == kWholeCard);
    if (!here || launch.owner != self() || !launch.endNs) continue;
    Activity activity = workload.running(launch);
    activity.levels[kThreads] = activity.levels[kGroups] = 0;
    advanceTo(launch.startNs, waiting);
    advanceTo(launch.endNs, activity);
    for (uint64_t& counter : end.counters[kThreads])
      counter += shareOfTile(launch.threads, launch, tile) * kCountsPerNs;
    for (uint64_t& counter : end.counters[kGroups])
      counter += shareOfTile(launch.groups(), launch, tile) * kCountsPerNs;
  }
  advanceTo(endNs, waiting);
  end.lost = conditions().queryReportsLost;
  return {begin, end};
}

void finish(Query& query) {
  const Lock lock;
  if (!query.beginNs) return violation("a query ends that has not begun");
  const uint64_t endNs = rawClockNs();
  query.reports.clear();
  for (Bookkeeper& bookkeeper : query.pool().bookkeepers) {
    const QueryReport& report = query.reports.emplace_back(measure(query, bookkeeper.tile, endNs));
    bookkeeper.add(report.begin, report.end, false);
    bookkeeper.ledger().reports++;
  }
  query.beginNs = 0;
}

void zetMetricQueryPoolCreate(zet_context_handle_t context, zet_device_handle_t device,
                              zet_metric_group_handle_t handle, const zet_metric_query_pool_desc_t* desc,
                              zet_metric_query_pool_handle_t* out) {
  const auto group = groupOn(*get<Device>(device), handle);
  typed(desc, ZET_STRUCTURE_TYPE_METRIC_QUERY_POOL_DESC);
  const Lock lock;
  reapTheDead();
  for (const Group* part : group->onTiles()) {
    failIf(part->tile().streamerOwner[kOa] == self(), ZE_RESULT_ERROR_NOT_AVAILABLE);
    const bool refused = isLost(part->card) || kernelRefuses(part->tile(), kOa);
    failIf(refused || group->timeBased || desc->count == 0, ZE_RESULT_ERROR_INVALID_ARGUMENT);
  }
  if (!group->isActive()) reject("the group is not activated");
  give(out, *create<QueryPool>(get<Context>(context), *group, desc->count));
}

void zetMetricQueryPoolDestroy(zet_metric_query_pool_handle_t handle) {
  const auto pool = get<QueryPool>(handle);
  destroy<QueryPool>(handle);
  pool->release();
}

void zetMetricQueryCreate(zet_metric_query_pool_handle_t handle, uint32_t index, zet_metric_query_handle_t* out) {
  const auto pool = get<QueryPool>(handle);
  if (index >= pool->count) reject("the index is past the pool's count");
  give(out, *create<Query>(pool, pool->card));
}

void zetMetricQueryDestroy(zet_metric_query_handle_t query) {
  destroy<Query>(query);
}

void zetMetricQueryReset(zet_metric_query_handle_t handle) {
  const auto query = get<Query>(handle);
  const Exclusive exclusive(*query);
  const Lock lock;
  query->reports.clear();
}

void zetMetricQueryGetData(zet_metric_query_handle_t handle, size_t* size, uint8_t* data) {
  const auto query = get<Query>(handle);
  const size_t tiles = query->pool().group.onTiles().size();
  const size_t headerSize = tiles > 1 ? sizeof(MultiTileHeader) : 0;
  const size_t needed = headerSize + tiles * sizeof(QueryReport);
  const size_t room = std::exchange(*size, needed);
  if (room == 0) return;
  const Lock lock;
  if (query->reports.empty()) reject("the query has not ended", ZE_RESULT_ERROR_UNKNOWN);
  failIf(room < needed || isLost(query->card), ZE_RESULT_ERROR_UNKNOWN);
  const MultiTileHeader header{.offsets = {0, sizeof(QueryReport)},
                               .sizes = {sizeof(QueryReport), sizeof(QueryReport)}};
  std::memcpy(data, &header, headerSize);
  std::memcpy(data + headerSize, query->reports.data(), needed - headerSize);
}

void appendFor(zet_command_list_handle_t listHandle, zet_metric_query_handle_t handle, void (*action)(Query&),
               Dependencies dependencies) {
  const auto list = get<CommandList>(listHandle);
  const auto query = get<Query>(handle);
  list->requireCompute();
  if (&list->device != &query->pool().group.device) reject("the query and the list are for different devices");
  list->append(
      [=] {
        action(*query);
        return std::nullopt;
      },
      dependencies);
}

void begin(Query& query) {
  const Lock lock;
  query.reports.clear();
  query.beginNs = rawClockNs();
  query.firstLaunch = state().launches.added;
}

void zetCommandListAppendMetricQueryBegin(zet_command_list_handle_t list, zet_metric_query_handle_t query) {
  appendFor(list, query, begin, {});
}

void zetCommandListAppendMetricQueryEnd(zet_command_list_handle_t list, zet_metric_query_handle_t query,
                                        ze_event_handle_t signal, uint32_t waitCount, ze_event_handle_t* waits) {
  appendFor(list, query, finish, {signal, waitCount, waits});
}

void zetCommandListAppendMetricMemoryBarrier(zet_command_list_handle_t list) {
  get<CommandList>(list)->append([] { return std::nullopt; });
}

}  // namespace

SIM_TABLE(zetGetMetricQueryPool, zet_metric_query_pool_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zetMetricQueryPoolCreate);
  table->pfnDestroy = SIM_ENTRY(zetMetricQueryPoolDestroy);
}

SIM_TABLE(zetGetMetricQuery, zet_metric_query_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zetMetricQueryCreate);
  table->pfnDestroy = SIM_ENTRY(zetMetricQueryDestroy);
  table->pfnReset = SIM_ENTRY(zetMetricQueryReset);
  table->pfnGetData = SIM_ENTRY(zetMetricQueryGetData);
}

SIM_TABLE(zetGetCommandList, zet_command_list_dditable_t) {
  table->pfnAppendMetricQueryBegin = SIM_ENTRY(zetCommandListAppendMetricQueryBegin);
  table->pfnAppendMetricQueryEnd = SIM_ENTRY(zetCommandListAppendMetricQueryEnd);
  table->pfnAppendMetricMemoryBarrier = SIM_ENTRY(zetCommandListAppendMetricMemoryBarrier);
}

}  // namespace zescope::sim
