#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "polling/sensor.h"

namespace zescope::polling {

// Reads some sensors at a period on a thread of its own, so that a slow one holds up no other poller.
class Poller {
 public:
  Poller(std::vector<Sensor> sensors, std::chrono::milliseconds period);
  Poller(const Poller&) = delete;
  Poller& operator=(const Poller&) = delete;
  ~Poller();

  // The rounds since the last call, how many were dropped before them, and `busyMs`.
  Json drain();

  // How long the round in progress has taken so far.
  double busyMs() const;

  // False if the thread is still inside the driver, where it is then left.
  bool stop(std::chrono::milliseconds timeout);

 private:
  class Loop;
  std::shared_ptr<Loop> loop_;
};

// Spaces out the calls of a reader that keeps failing.
class BackOff {
 public:
  void succeeded() { failures_ = 0; }

  // How long to leave the reader alone. The first few failures cost nothing, since they may be a blip.
  std::chrono::milliseconds failed();

 private:
  int failures_ = 0;
};

}  // namespace zescope::polling
