#include "polling/poller.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "common/raw_clock.h"

namespace zescope::polling {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr size_t kMaxQueuedRounds = 4096;
// Rates need two rounds, so the second comes soon whatever the period.
constexpr milliseconds kWarmUp{200};
// Counters that are read closer together than this give poor rates.
constexpr milliseconds kMinPause{100};

class ScheduledReader {
 public:
  explicit ScheduledReader(Reader reader) : reader_(std::move(reader)) {}

  // The fields of its latest call, which it makes if that is due.
  void read(std::map<std::string, Json>& into) {
    if (Clock::now() >= due_) call();
    for (size_t field = 0; field < values_.size(); field++)
      into.insert_or_assign(reader_.fields[field], values_[field]);
  }

 private:
  void call() {
    const auto now = Clock::now();
    try {
      values_ = reader_.read();
      backOff_.succeeded();
      due_ = now + reader_.interval;
    } catch (const std::exception& error) {
      values_.assign(reader_.fields.size(), missing(error));
      due_ = now + std::max(reader_.interval, backOff_.failed());
    }
  }

  Reader reader_;
  Values values_;
  BackOff backOff_;
  Clock::time_point due_;
};

}  // namespace

milliseconds BackOff::failed() {
  constexpr int kFreeFailures = 3;
  constexpr int kMaxDoublings = 4;
  failures_ = std::min(failures_ + 1, kFreeFailures + 1 + kMaxDoublings);
  return milliseconds(failures_ <= kFreeFailures ? 0 : 500 << (failures_ - kFreeFailures - 1));
}

// Shared with the thread, which may outlive its Poller when the driver hangs.
class Poller::Loop {
 public:
  explicit Loop(std::vector<Sensor> sensors) {
    for (auto& sensor : sensors) readers_.emplace_back(sensor.readers.begin(), sensor.readers.end());
  }

  void run(milliseconds period) {
    auto due = Clock::now();
    std::unique_lock lock(mutex_);
    for (auto step = std::min(period, kWarmUp); !stopping_; step = period) {
      busySince_ = Clock::now();
      lock.unlock();
      auto round = readRound();
      lock.lock();
      busySince_.reset();
      enqueue(std::move(round));
      due = std::max(due + step, Clock::now() + kMinPause);
      changed_.wait_until(lock, due, [this] { return stopping_; });
    }
    changed_.notify_all();
  }

  Json drain() {
    const std::lock_guard lock(mutex_);
    const auto rounds = Json::list({rounds_.begin(), rounds_.end()});
    rounds_.clear();
    return Json::object({{"rounds", rounds}, {"dropped", std::exchange(dropped_, 0)}, {"busyMs", busyMsLocked()}});
  }

  double busyMs() {
    const std::lock_guard lock(mutex_);
    return busyMsLocked();
  }

  bool stop(milliseconds timeout) {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    changed_.notify_all();
    return changed_.wait_for(lock, timeout, [this] { return !busySince_; });
  }

 private:
  Json readRound() {
    Values sensors;
    for (auto& readers : readers_) {
      std::map<std::string, Json> fields;
      for (auto& reader : readers) reader.read(fields);
      sensors.push_back(Json::object({fields.begin(), fields.end()}));
    }
    return Json::object({{"endNs", rawClockNs()}, {"sensors", Json::list(sensors)}});
  }

  void enqueue(Json round) {
    if (rounds_.size() == kMaxQueuedRounds) {
      rounds_.pop_front();
      dropped_++;
    }
    rounds_.push_back(std::move(round));
  }

  double busyMsLocked() const {
    return busySince_ ? std::chrono::duration<double, std::milli>(Clock::now() - *busySince_).count() : 0;
  }

  // One list for each sensor. Only the thread touches them.
  std::vector<std::vector<ScheduledReader>> readers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Json> rounds_;
  size_t dropped_ = 0;
  std::optional<Clock::time_point> busySince_;
  bool stopping_ = false;
};

Poller::Poller(std::vector<Sensor> sensors, milliseconds period) : loop_(std::make_shared<Loop>(std::move(sensors))) {
  std::thread([loop = loop_, period] { loop->run(period); }).detach();
}

Poller::~Poller() {
  loop_->stop(milliseconds(0));
}

Json Poller::drain() {
  return loop_->drain();
}

double Poller::busyMs() const {
  return loop_->busyMs();
}

bool Poller::stop(milliseconds timeout) {
  return loop_->stop(timeout);
}

}  // namespace zescope::polling
