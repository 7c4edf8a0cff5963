#include "tracer/event_pools.h"

#include <algorithm>
#include <utility>

#include "level-zero/loader.h"

namespace zescope::tracer {
namespace {

// Each pool is a buffer that the driver makes resident, so they grow.
constexpr uint32_t kFirstPool = 1024, kLargestPool = 8192;

}  // namespace

EventHandle EventPools::make() {
  const std::lock_guard guard(mutex_);
  if (stopped_) throw std::runtime_error("the context has ended");
  if (poolUsed_ == poolSize_) {
    // On an in-order list, Intel's driver makes any other pool's events counter-based, and a query of one that is
    // unfinished then blocks for 5 s. Nothing is shared with another process.
    const ze_event_pool_flags_t flags =
        ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP | ZE_EVENT_POOL_FLAG_IPC;
    const ze_event_pool_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, flags,
                                    std::clamp(2 * poolSize_, kFirstPool, kLargestPool)};
    ze_event_pool_handle_t pool;
    ZE_CALL(zeEventPoolCreate, context_, &desc, 1, &device_, &pool);
    pools_.push_back(pool);
    poolSize_ = desc.count;
    poolUsed_ = 0;
  }
  const ze_event_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, poolUsed_++, ZE_EVENT_SCOPE_FLAG_HOST};
  EventHandle event;
  ZE_CALL(zeEventCreate, pools_.back(), &desc, &event);
  return events_.emplace_back(event);
}

bool EventPools::reset(std::span<const EventHandle> events) {
  const std::lock_guard guard(mutex_);
  return !stopped_ &&
         std::ranges::all_of(events, [](auto event) { return ZE_TRY(zeEventHostReset, event) == ZE_RESULT_SUCCESS; });
}

Timestamps EventPools::timestampsOf(EventHandle event) {
  Timestamps result;
  read({&event, 1}, {&result, 1}, 1);
  return result;
}

void EventPools::read(std::span<const EventHandle> events, std::span<Timestamps> results, int misses) {
  const std::lock_guard guard(mutex_);
  for (size_t index = 0; index < events.size() && misses > 0 && !stopped_; index++) {
    if (ZE_TRY(zeEventQueryKernelTimestamp, events[index], &results[index].emplace()) == ZE_RESULT_SUCCESS) continue;
    results[index].reset();
    misses--;
  }
}

void EventPools::stop() {
  const std::lock_guard guard(mutex_);
  stopped_ = true;
}

void EventPools::destroyAll() {
  stop();
  for (auto event : std::exchange(events_, {})) ZE_TRY(zeEventDestroy, event);
  for (auto pool : std::exchange(pools_, {})) ZE_TRY(zeEventPoolDestroy, pool);
}

}  // namespace zescope::tracer
