#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace zescope::polling {

// Lets one thread at a time into a driver that is not safe for more. One that stays inside for longer than `timeout`
// is taken to hang, and no longer keeps the others out.
class Gate {
 public:
  explicit Gate(std::chrono::milliseconds timeout) : timeout_(timeout) {}

  template <typename Call>
  auto pass(Call&& call) {
    struct Visit {
      Gate& gate;
      uint64_t number;
      ~Visit() { gate.leave(number); }
    } visit{*this, enter()};
    return call();
  }

 private:
  using Clock = std::chrono::steady_clock;

  uint64_t enter() {
    std::unique_lock lock(mutex_);
    while (Clock::now() < closedUntil_) left_.wait_until(lock, Clock::time_point(closedUntil_));
    closedUntil_ = Clock::now() + timeout_;
    return ++latestVisit_;
  }

  void leave(uint64_t visit) {
    std::unique_lock lock(mutex_);
    if (visit != latestVisit_) return;
    closedUntil_ = {};
    lock.unlock();
    left_.notify_one();
  }

  std::chrono::milliseconds timeout_;
  std::mutex mutex_;
  std::condition_variable left_;
  Clock::time_point closedUntil_;
  uint64_t latestVisit_ = 0;
};

}  // namespace zescope::polling
