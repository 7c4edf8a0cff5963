#include "queues.h"

#include <signal.h>
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "command_streamer.h"
#include "machine.h"

namespace stand_in::queues {

namespace {

class Queue {
 public:
  ~Queue() {
    std::unique_lock lock(mutex_);
    stopped_ = true;
    lock.unlock();
    changed_.notify_one();
    if (thread_.joinable()) thread_.join();
  }

  void submit(uint64_t batchAddress, std::function<void()> whenDone) {
    const std::scoped_lock lock(mutex_);
    batches_.push_back({batchAddress, std::move(whenDone)});
    if (!thread_.joinable()) thread_ = std::thread([this] { serve(); });
    changed_.notify_one();
  }

 private:
  struct Batch {
    uint64_t address;
    std::function<void()> whenDone;
  };

  void serve() {
    // A GPU takes none of the program's signals.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    CommandStreamer streamer(stopped_);
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return stopped_ || !batches_.empty(); });
      if (batches_.empty()) return;
      const Batch batch = std::move(batches_.front());
      batches_.pop_front();
      lock.unlock();
      streamer.execute(batch.address);
      batch.whenDone();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Batch> batches_;
  std::atomic<bool> stopped_ = false;
  std::thread thread_;
};

struct State {
  std::mutex mutex;
  std::map<uint32_t, std::shared_ptr<Queue>> queues;
  uint32_t nextId = 1;
};

std::shared_ptr<Queue> find(uint32_t id) {
  auto& state = global<State>();
  const std::scoped_lock lock(state.mutex);
  const auto found = state.queues.find(id);
  return found == state.queues.end() ? nullptr : found->second;
}

}  // namespace

uint32_t create() {
  auto& state = global<State>();
  const std::scoped_lock lock(state.mutex);
  state.queues[state.nextId] = std::make_shared<Queue>();
  return state.nextId++;
}

bool destroy(uint32_t id) {
  // Held so that its thread is joined outside the lock.
  const auto queue = find(id);
  auto& state = global<State>();
  const std::scoped_lock lock(state.mutex);
  return state.queues.erase(id);
}

bool exists(uint32_t id) {
  return find(id) != nullptr;
}

bool submit(uint32_t id, uint64_t batchAddress, std::function<void()> whenDone) {
  const auto queue = find(id);
  if (queue) queue->submit(batchAddress, std::move(whenDone));
  return queue != nullptr;
}

bool waitUntil(const std::function<bool()>& isDone, int64_t timeoutNs) {
  const uint64_t startNs = nowNs(CLOCK_MONOTONIC);
  for (; !isDone(); usleep(50)) {
    if (timeoutNs >= 0 && nowNs(CLOCK_MONOTONIC) - startNs >= static_cast<uint64_t>(timeoutNs)) return false;
  }
  return true;
}

}  // namespace stand_in::queues
