#pragma once

// The events, memory and metric queries that the tracer adds to a program's commands.

#include <map>
#include <memory>
#include <vector>

#include "level-zero/metrics/groups.h"
#include "tracer/device.h"

namespace zescope::tracer {

struct Running;

// An event that holds kernel timestamps: the program's, or one of ours.
struct Event {
  ze_event_handle_t handle;
  ze_event_pool_handle_t pool;
  bool ours = false;
  // The launch that will signal it.
  Running* awaited = nullptr;
  // An event that is used again without a reset goes on showing its last launch, which ended at this tick.
  uint64_t lastEnd = 0;
  // Copies of its earlier timestamps that are on their way. Until they arrive, `lastEnd` is not known.
  uint32_t copiesAwaited = 0;
  // Where a device can copy another event's timestamps before it signals this one.
  ze_kernel_timestamp_result_t* copy = nullptr;
};

// The queries of one metric group on one device.
class Queries {
 public:
  Queries(ze_context_handle_t context, const Device& device, const std::string& group, Log& log);
  ~Queries();

  zet_metric_query_handle_t take();
  void giveBack(zet_metric_query_handle_t query) { free_.push_back(query); }
  // One value for each metric, tile after tile. The query must have ended.
  std::vector<double> read(zet_metric_query_handle_t query) const;

 private:
  const ze_context_handle_t context_;
  const ze_device_handle_t device_;
  const ze::Group group_;
  std::vector<zet_metric_query_pool_handle_t> pools_;
  std::vector<zet_metric_query_handle_t> all_, free_;
};

// All that the tracer has made in one of the program's contexts.
class Supplies {
 public:
  Supplies(ze_context_handle_t context, Log& log) : context(context), log_(log) {}
  ~Supplies();

  std::shared_ptr<Event> takeEvent();
  // The same, with room for a copy.
  std::shared_ptr<Event> takeEventForCopy();
  // It must be unsignalled, and out of the device's hands.
  void giveBack(std::shared_ptr<Event> event) { free_.push_back(std::move(event)); }
  // Null if no counters are wanted of the device, or it refuses them.
  Queries* queriesOn(const Device& device);

  const ze_context_handle_t context;

 private:
  Log& log_;
  std::vector<ze_event_pool_handle_t> pools_;
  std::vector<ze_event_handle_t> events_;
  std::vector<std::shared_ptr<Event>> free_;
  std::vector<void*> blocks_;
  size_t copies_ = 0;
  std::map<const Device*, std::unique_ptr<Queries>> queries_;
};

}  // namespace zescope::tracer
