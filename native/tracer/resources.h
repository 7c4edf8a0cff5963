#pragma once

// The events, lists and metric queries that the tracer adds to a program's commands.

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "level-zero/metrics/groups.h"
#include "tracer/device.h"
#include "tracer/newer_api.h"

namespace zescope::tracer {

// Each of these goes back for reuse when its last owner lets go, which must be after the device has done with it.
template <typename Handle>
struct Lent {
  Handle handle;
  // The device may yet write to it, so it is never used again.
  bool abandoned = false;
};
using OwnEvent = std::shared_ptr<Lent<EventHandle>>;
using Query = std::shared_ptr<Lent<zet_metric_query_handle_t>>;

// A regular list that waits for an event, and resets it for its next execution.
struct GateList {
  std::shared_ptr<_ze_command_list_handle_t> list;
  OwnEvent gate;
};

// All that the tracer has made for one device in one of the program's contexts. It must outlive what it lends.
class Resources {
 public:
  Resources(ze_context_handle_t context, Device& device, Log& log) : context(context), device(device), log_(log) {}
  // Destroys it all, before the context goes.
  void close();

  // Unsignalled, and able to hold timestamps.
  OwnEvent takeEvent();
  GateList makeGateList(uint32_t ordinal);
  // Null if no counters are wanted of the device, or it refuses them.
  Query takeQuery();
  // One value for each metric, tile after tile. The query must have ended.
  std::vector<double> read(const Query& query) const;

  const ze_context_handle_t context;
  Device& device;

 private:
  EventHandle makeEvent();
  void startCounting();
  zet_metric_query_handle_t makeQuery();

  Log& log_;
  bool closed_ = false;
  std::vector<ze_event_pool_handle_t> eventPools_;
  std::vector<EventHandle> events_, freeEvents_;
  uint32_t poolSize_ = 0, poolUsed_ = 0;
  std::vector<ListHandle> lists_;

  bool askedToCount_ = false;
  std::optional<ze::Group> group_;
  std::vector<zet_metric_query_pool_handle_t> queryPools_;
  std::vector<zet_metric_query_handle_t> queries_, freeQueries_;
};

}  // namespace zescope::tracer
