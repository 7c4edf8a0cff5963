#pragma once

#include <deque>
#include <optional>
#include <span>
#include <thread>

#include "simulator/compute/events.h"

namespace zescope::sim {

// Runs work in order on a thread of its own, so that a client has to wait for it as on a GPU.
class Worker {
 public:
  Worker(const Device& device, const ze_command_queue_desc_t& desc);
  ~Worker();

  void submit(std::function<void()> work);
  ze_result_t synchronize(uint64_t timeoutNs);

  const Device& device;
  // Commands that were submitted and have not signalled their end. Used only inside `change`.
  size_t commands = 0;

 private:
  void serve();

  const bool synchronous_;
  std::deque<std::function<void()>> waiting_;
  size_t unfinished_ = 0;
  bool closing_ = false;
  std::atomic<bool> failed_ = false;
  std::thread thread_;
};

uint64_t ticksNow(int card);

// Runs a kernel or a copy where the counters, the sensors and the log see it. `work` gives how long it took.
Span runLogged(const Device& device, Launch launch, const std::function<uint64_t()>& work);

}  // namespace zescope::sim
