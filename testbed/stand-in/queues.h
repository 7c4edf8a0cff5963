// Each exec queue of xe, or context of i915, runs its batches in order on a thread of its own.
#pragma once

#include <cstdint>
#include <functional>

namespace stand_in::queues {

uint32_t create();
/** Stops its batch, if one is running. */
bool destroy(uint32_t id);
bool exists(uint32_t id);
bool submit(uint32_t id, uint64_t batchAddress, std::function<void()> whenDone);

/** Polls `isDone`. A negative timeout is none. */
bool waitUntil(const std::function<bool()>& isDone, int64_t timeoutNs);

}  // namespace stand_in::queues
