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
#include "tracer/own_event.h"
#include "tracer/unlocked.h"

namespace zescope::tracer {

// It goes back for reuse as an event does.
struct LentQuery {
  zet_metric_query_handle_t handle;
  bool abandoned = false;
};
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
  void takeBack(std::unique_ptr<LentEvent> event);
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
  using Events = std::vector<std::unique_ptr<LentEvent>>;

  std::unique_ptr<LentEvent> makeEvent();
  void startCounting();
  zet_metric_query_handle_t makeQuery();

  Log& log_;
  std::condition_variable& wake_;
  bool inUse_ = false, closed_ = false;
  Events freeEvents_, eventsToReset_;
  std::vector<ListHandle> lists_;

  bool askedToCount_ = false;
  std::optional<ze::Group> group_;
  std::vector<zet_metric_query_pool_handle_t> queryPools_;
  std::vector<zet_metric_query_handle_t> queries_, freeQueries_;
};

}  // namespace zescope::tracer
