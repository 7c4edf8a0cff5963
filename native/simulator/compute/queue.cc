// Command queues and fences.

#include "simulator/compute/queue.h"

#include <level_zero/ze_ddi.h>
#include <unistd.h>

#include "common/raw_clock.h"
#include "simulator/compute/command_list.h"

namespace zescope::sim {
namespace {

struct Queue : Object {
  Queue(const Device& device, const ze_command_queue_desc_t& desc)
      : Object(Kind::kQueue, device.card), ordinal(desc.ordinal), worker(device, desc) {}
  const uint32_t ordinal;
  Worker worker;
};

struct Fence : Object, Completion {
  explicit Fence(int card) : Object(Kind::kFence, card) {}
};

void zeCommandQueueCreate(ze_context_handle_t context, ze_device_handle_t device, const ze_command_queue_desc_t* desc,
                          ze_command_queue_handle_t* out) {
  give(out,
       *create<Queue>(get<Context>(context), *get<Device>(device), typed(desc, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC)));
}

void zeCommandQueueDestroy(ze_command_queue_handle_t queue) {
  // A fence that was just signalled may still hold the queue, which would then end on its own thread.
  get<Queue>(queue)->worker.synchronize(UINT64_MAX);
  destroy<Queue>(queue);
}

void zeCommandQueueExecuteCommandLists(ze_command_queue_handle_t handle, uint32_t count,
                                       ze_command_list_handle_t* handles, ze_fence_handle_t fenceHandle) {
  const auto queue = get<Queue>(handle);
  const auto fence = fenceHandle ? get<Fence>(fenceHandle) : nullptr;
  requirePresent(queue->card);
  execute(queue->worker, queue->ordinal, {handles, count});
  if (fence) queue->worker.submit([fence] { fence->set(true); });
}

ze_result_t zeCommandQueueSynchronize(ze_command_queue_handle_t queue, uint64_t timeoutNs) {
  return get<Queue>(queue)->worker.synchronize(timeoutNs);
}

void zeFenceCreate(ze_command_queue_handle_t handle, const ze_fence_desc_t* desc, ze_fence_handle_t* out) {
  const auto queue = get<Queue>(handle);
  const bool signalled = typed(desc, ZE_STRUCTURE_TYPE_FENCE_DESC).flags & ZE_FENCE_FLAG_SIGNALED;
  const auto fence = create<Fence>(queue, queue->card);
  fence->set(signalled);
  give(out, *fence);
}

void zeFenceDestroy(ze_fence_handle_t fence) {
  destroy<Fence>(fence);
}

ze_result_t zeFenceHostSynchronize(ze_fence_handle_t fence, uint64_t timeoutNs) {
  return get<Fence>(fence)->wait(timeoutNs);
}

ze_result_t zeFenceQueryStatus(ze_fence_handle_t fence) {
  return get<Fence>(fence)->wait(0);
}

void zeFenceReset(ze_fence_handle_t fence) {
  get<Fence>(fence)->set(false);
}

}  // namespace

Worker::Worker(const Device& device, const ze_command_queue_desc_t& desc)
    : device(device), synchronous_(desc.mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS) {
  if (desc.ordinal >= kOrdinals || desc.index > 0) reject("the device has no such queue");
  requirePresent(device.card);
  thread_ = std::thread([this] { serve(); });
}

Worker::~Worker() {
  change([&] { closing_ = true; });
  thread_.join();
}

void Worker::submit(std::function<void()> work) {
  change([&] {
    waiting_.push_back(std::move(work));
    unfinished_++;
  });
  if (synchronous_) synchronize(UINT64_MAX);
}

ze_result_t Worker::synchronize(uint64_t timeoutNs) {
  const ze_result_t result = await(timeoutNs, [&] { return unfinished_ == 0; });
  return failed_ || isLost(device.card) ? ZE_RESULT_ERROR_DEVICE_LOST : result;
}

void Worker::serve() {
  nameCall("execution");
  for (;;) {
    std::function<void()> work;
    await(UINT64_MAX, [&] {
      if (waiting_.empty()) return closing_;
      work = std::move(waiting_.front());
      waiting_.pop_front();
      return true;
    });
    if (!work) return;
    try {
      work();
    } catch (const std::exception& error) {
      reportInternalError("execution", error);
      failed_ = true;
    }
    work = nullptr;
    change([&] { unfinished_--; });
  }
}

uint64_t ticksNow(int card) {
  const Lock lock;
  return state().cards[card].clock.ticksAt(rawClockNs());
}

Span runLogged(const Device& device, Launch launch, const std::function<uint64_t()>& work) {
  launch.owner = self();
  launch.pid = getpid();
  launch.card = device.card;
  launch.tile = device.tile;
  launch.startNs = rawClockNs();
  const uint64_t number = [&] {
    const Lock lock;
    state().launches.add() = launch;
    return state().launches.added - 1;
  }();
  const uint64_t lengthNs = work();

  const Lock lock;
  launch.endNs = rawClockNs();
  launch.startNs = std::max(launch.startNs, launch.endNs - lengthNs);
  const Clock clock = launch.copy ? state().cards[device.card].clock : clockAtStart(device.card, launch.startNs);
  const uint64_t start = clock.ticksAt(launch.startNs);
  launch.ticks = std::max<uint64_t>(clock.ticksAt(launch.endNs) - start, 1);
  if (number >= state().launches.first()) state().launches[number] = launch;
  return {start, start + launch.ticks};
}

SIM_TABLE(zeGetCommandQueue, ze_command_queue_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeCommandQueueCreate);
  table->pfnDestroy = SIM_ENTRY(zeCommandQueueDestroy);
  table->pfnExecuteCommandLists = SIM_ENTRY(zeCommandQueueExecuteCommandLists);
  table->pfnSynchronize = SIM_ENTRY(zeCommandQueueSynchronize);
}

SIM_TABLE(zeGetFence, ze_fence_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeFenceCreate);
  table->pfnDestroy = SIM_ENTRY(zeFenceDestroy);
  table->pfnHostSynchronize = SIM_ENTRY(zeFenceHostSynchronize);
  table->pfnQueryStatus = SIM_ENTRY(zeFenceQueryStatus);
  table->pfnReset = SIM_ENTRY(zeFenceReset);
}

}  // namespace zescope::sim
