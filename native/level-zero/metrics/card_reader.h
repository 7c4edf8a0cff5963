#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "level-zero/metrics/card_total.h"
#include "level-zero/metrics/streamer.h"

namespace zescope::metrics {

struct Delivery {
  // None for the card's total.
  std::optional<uint32_t> tile;
  std::string group;
  Reading reading;
  // If not empty, why the stream ended. It is closed.
  std::string failure;
  bool deviceLost = false;
};

// All the streamers of one card, and the thread that reads them. One lock keeps the driver's calls from overlapping.
class CardReader {
 public:
  struct Grant {
    uint32_t periodNs;
    bool exactlyAligned;
  };

  // Its thread calls `onRead` after each round of reads, when there may be something to take.
  explicit CardReader(
      ze::Card card, std::function<void()> onRead = [] {});
  ~CardReader();

  // `rules` has one entry for each of the group's metrics. Once all tiles run a group, the card's total comes too.
  Grant open(uint32_t tile, const std::string& group, uint32_t periodNs, std::vector<Combine> rules);
  // Reads the stream to its end first. Does nothing if it is not open.
  void close(uint32_t tile, const std::string& group);
  // Reads every stream now.
  void flush();

  // The oldest deliveries, until they have enough values. If it leaves any, it calls `onRead`. It never waits for the
  // driver.
  std::vector<Delivery> take(size_t enoughValues = SIZE_MAX);
  // How long the thread has been in its present round of reads.
  int64_t busyForNs() const;

 private:
  struct Stream {
    uint32_t tile;
    ze::Group group;
    std::optional<Streamer> streamer;
  };
  using Streams = std::list<Stream>;

  std::chrono::milliseconds readInterval() const;
  void run(const std::stop_token& stop);
  void readAll();
  void remove(Streams::iterator stream);
  ze_result_t activate(uint32_t tile);
  void deliver(Delivery delivery);

  const ze::Card card_;
  const std::function<void()> onRead_;
  ze::Context context_;

  std::mutex driverMutex_;
  Streams streams_;
  std::map<std::string, CardTotal> totals_;
  std::chrono::steady_clock::time_point firstReadAt_;

  std::mutex queueMutex_;
  std::deque<Delivery> queue_;
  bool hasBacklog_ = false;

  std::atomic<int64_t> busySinceNs_ = 0;
  std::condition_variable_any wake_;
  std::jthread thread_;
};

}  // namespace zescope::metrics
