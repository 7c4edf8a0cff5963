#pragma once

// The events, lists and metric queries that the tracer adds to a program's commands.

#include <condition_variable>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "level-zero/metrics/groups.h"
#include "tracer/device.h"
#include "tracer/event_pools.h"
#include "tracer/unlocked.h"

namespace zescope::tracer {

// Each of these goes back for reuse when its last owner lets go, which must be after the device has done with it.
struct LentEvent {
  std::optional<ze_kernel_timestamp_result_t> timestamps() const { return pools.timestampsOf(handle); }

  EventHandle handle;
  EventPools& pools;
  // The device may yet write to it, so it is never used again.
  bool abandoned = false;
  // Of a launch on an immediate list, once the tracer's thread has seen it end.
  std::optional<ze_kernel_timestamp_result_t> seen;
};
struct LentQuery {
  zet_metric_query_handle_t handle;
  bool abandoned = false;
};
using OwnEvent = std::shared_ptr<LentEvent>;
using Query = std::shared_ptr<LentQuery>;

// A regular list that waits for an event, and resets it for its next execution.
struct GateList {
  std::shared_ptr<_ze_command_list_handle_t> list;
  OwnEvent gate;
};

// All that the tracer has made for one device in one of the program's contexts. It must outlive what it lends.
class Resources {
 public:
  // `wake` is notified when spare events run low.
  Resources(ze_context_handle_t context, Device& device, Log& log, std::condition_variable& wake)
      : context(context), device(device), eventPools(context, device.handle), log_(log), wake_(wake) {}
  // Destroys it all, before the context goes.
  void close();

  OwnEvent takeEvent();
  // Gets some events ready, if there are too few, and lets go of `held` meanwhile. Gives true if it did.
  bool prepareEvents(std::mutex& held);
  GateList makeGateList(uint32_t ordinal);
  // Null if no counters are wanted of the device, or it refuses them.
  Query takeQuery();
  // One value for each metric, tile after tile. The query must have ended.
  std::vector<double> read(const Query& query) const;

  const ze_context_handle_t context;
  Device& device;
  EventPools eventPools;

 private:
  void startCounting();
  zet_metric_query_handle_t makeQuery();

  Log& log_;
  std::condition_variable& wake_;
  bool inUse_ = false, closed_ = false;
  std::vector<EventHandle> freeEvents_, eventsToReset_;
  std::vector<ListHandle> lists_;

  bool askedToCount_ = false;
  std::optional<ze::Group> group_;
  std::vector<zet_metric_query_pool_handle_t> queryPools_;
  std::vector<zet_metric_query_handle_t> queries_, freeQueries_;
};

}  // namespace zescope::tracer
