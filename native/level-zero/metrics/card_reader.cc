#include "level-zero/metrics/card_reader.h"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <tuple>

#include "common/raw_clock.h"

namespace zescope::metrics {
namespace {

// The driver's notification can come far later than asked, so reads go by a timer.
constexpr std::chrono::milliseconds kReadInterval{20};
// A small batch costs the server nearly what a large one does. So slow streams are read only as often as viewers are
// updated, and less often still where there are many.
constexpr std::chrono::milliseconds kSlowReadInterval{40}, kIntervalPerStream{5}, kLongestReadInterval{100};
constexpr uint32_t kSlowPeriodNs = 500'000;
std::atomic<int> streamsOfAllCards;
// What all cards may hold for a server that stalls: at most 192 MiB, which is over 2 s of 70 metrics at 150 kHz. Past
// it reading stops, and the hardware's buffer overflows into an ordinary gap.
constexpr size_t kMaxQueuedValues = size_t{24} << 20;
std::atomic<size_t> queuedValuesOfAllCards;
constexpr size_t kMaxJoinedRows = 4096;

size_t valuesIn(const Delivery& delivery) {
  const auto& [rows, byAddress] = std::tie(delivery.reading.rows.columns, delivery.reading.byAddress);
  return rows.size() * lengthOf(rows) + byAddress.size() * lengthOf(byAddress);
}

// glibc would keep all that a backlog once took.
void returnFreeMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

// Rows that wait for the server join those before them, so that the further behind it is, the less a row costs it.
bool join(Delivery& waiting, const Delivery& next) {
  const auto isPlain = [](const Delivery& each) {
    return each.failure.empty() && each.reading.gaps.empty() && each.reading.byAddress.empty();
  };
  auto& reading = waiting.reading;
  if (!isPlain(waiting) || !isPlain(next) || reading.rows.size() + next.reading.rows.size() > kMaxJoinedRows)
    return false;
  reading.rows.append(next.reading.rows);
  reading.mergedReports += next.reading.mergedReports;
  reading.placedByArrival |= next.reading.placedByArrival;
  return true;
}

// The metric calls answer UNKNOWN for a device that is gone, as for everything else.
std::optional<ze::Error> lossOf(const std::exception& error, const ze::Device& tile) {
  const auto status = ZE_TRY(zeDeviceGetStatus, tile.handle);
  if (status == ZE_RESULT_ERROR_DEVICE_LOST) return ze::Error("zeDeviceGetStatus", status);
  const auto* failed = dynamic_cast<const ze::Error*>(&error);
  return failed && failed->result == ZE_RESULT_ERROR_DEVICE_LOST ? std::optional(*failed) : std::nullopt;
}

}  // namespace

CardReader::CardReader(ze::Card card, std::function<void()> onRead)
    : card_(std::move(card)), onRead_(std::move(onRead)) {
  const ze_context_desc_t description{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ZE_CALL(zeContextCreate, card_.tiles.begin()->second.driver, &description, context_.out());
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

CardReader::~CardReader() {
  thread_.request_stop();
  thread_.join();
  while (!streams_.empty()) remove(streams_.begin());
  take();
}

CardReader::Grant CardReader::open(uint32_t tile, const std::string& name, uint32_t periodNs,
                                   std::vector<Combine> rules) {
  const std::lock_guard lock(driverMutex_);
  const auto& device = card_.tiles.at(tile);
  const auto group = ze::findGroup(device.handle, name, ze::Sampling::time);
  if (rules.size() != group.properties.metricCount) throw std::runtime_error(name + " has changed its metrics");
  for (const auto& other : streams_) {
    // The driver would answer SUCCESS, and deactivate the one in use.
    if (other.tile == tile && other.group.properties.domain == group.properties.domain) {
      throw std::runtime_error(name + " shares its domain with " + other.group.properties.name + ", which is running");
    }
  }

  auto& streamer = streams_.emplace_back(Stream{tile, group}).streamer;
  try {
    ze::check("zetContextActivateMetricGroups", activate(tile));
    streamer.emplace(context_.get(), device, group, periodNs);
  } catch (const std::exception& error) {
    streams_.pop_back();
    activate(tile);
    if (const auto loss = lossOf(error, device)) throw *loss;
    throw;
  }
  streamsOfAllCards++;
  const auto tiles = std::ranges::count_if(streams_, [&](auto& each) { return each.group.properties.name == name; });
  if (tiles > 1 && tiles == card_.tileCount) totals_.try_emplace(name, card_.tileCount, std::move(rules));
  // Whoever asked for the stream has this long to get ready for its first rows.
  if (streams_.size() == 1) firstReadAt_ = std::chrono::steady_clock::now() + kSlowReadInterval;
  wake_.notify_one();
  return {streamer->periodNs(), streamer->exactlyAligned()};
}

void CardReader::close(uint32_t tile, const std::string& name) {
  const std::lock_guard lock(driverMutex_);
  readAll();
  const auto stream = std::ranges::find_if(
      streams_, [&](auto& each) { return each.tile == tile && each.group.properties.name == name; });
  if (stream != streams_.end()) remove(stream);
}

void CardReader::flush() {
  const std::lock_guard lock(driverMutex_);
  readAll();
}

std::vector<Delivery> CardReader::take(size_t enoughValues) {
  const std::lock_guard lock(queueMutex_);
  std::vector<Delivery> taken;
  size_t values = 0;
  for (; !queue_.empty() && values < enoughValues; queue_.pop_front()) {
    values += valuesIn(queue_.front());
    taken.push_back(std::move(queue_.front()));
  }
  queuedValuesOfAllCards -= values;
  const bool hadBacklog = std::exchange(hasBacklog_, !queue_.empty());
  if (hasBacklog_)
    onRead_();
  else if (hadBacklog)
    returnFreeMemory();
  return taken;
}

int64_t CardReader::busyForNs() const {
  const int64_t sinceNs = busySinceNs_;
  return sinceNs == 0 ? 0 : static_cast<int64_t>(rawClockNs()) - sinceNs;
}

std::chrono::milliseconds CardReader::readInterval() const {
  const auto isFast = [](const Stream& stream) { return stream.streamer->periodNs() < kSlowPeriodNs; };
  if (std::ranges::any_of(streams_, isFast)) return kReadInterval;
  return std::clamp(kIntervalPerStream * streamsOfAllCards.load(), kSlowReadInterval, kLongestReadInterval);
}

void CardReader::run(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "card-reader");
  std::unique_lock lock(driverMutex_);
  while (wake_.wait(lock, stop, [&] { return !streams_.empty(); })) {
    // All cards are read at the same moments, so that their rows travel together.
    const auto earliest = std::max(std::chrono::steady_clock::now(), firstReadAt_);
    const auto interval = readInterval();
    wake_.wait_until(lock, stop, earliest + interval - earliest.time_since_epoch() % interval, [] { return false; });
    if (stop.stop_requested()) return;
    if (queuedValuesOfAllCards >= kMaxQueuedValues) continue;
    busySinceNs_ = static_cast<int64_t>(rawClockNs());
    readAll();
    busySinceNs_ = 0;
    onRead_();
  }
}

void CardReader::readAll() {
  for (auto next = streams_.begin(); next != streams_.end();) {
    const auto stream = next++;
    const std::string name = stream->group.properties.name;
    std::vector<Reading> readings;
    Delivery end{stream->tile, name};
    try {
      stream->streamer->drain(readings);
    } catch (const std::exception& error) {
      const auto loss = lossOf(error, card_.tiles.at(stream->tile));
      end.failure = loss ? loss->what() : error.what();
      end.deviceLost = loss.has_value();
    }
    const auto total = totals_.find(name);
    for (auto& reading : readings) {
      if (total != totals_.end()) total->second.add(stream->tile, reading.rows);
      deliver({stream->tile, name, std::move(reading)});
    }
    if (end.failure.empty()) continue;
    deliver(std::move(end));
    remove(stream);
  }
  for (auto& [name, total] : totals_) deliver({std::nullopt, name, {total.take()}});
}

// The streamer closes before its group is deactivated.
void CardReader::remove(Streams::iterator stream) {
  const uint32_t tile = stream->tile;
  totals_.erase(stream->group.properties.name);
  streams_.erase(stream);
  streamsOfAllCards--;
  activate(tile);
}

// Activation replaces the tile's whole set of groups.
ze_result_t CardReader::activate(uint32_t tile) {
  std::vector<zet_metric_group_handle_t> groups;
  for (const auto& stream : streams_) {
    if (stream.tile == tile) groups.push_back(stream.group.handle);
  }
  return ZE_TRY(zetContextActivateMetricGroups, context_.get(), card_.tiles.at(tile).handle,
                static_cast<uint32_t>(groups.size()), groups.empty() ? nullptr : groups.data());
}

void CardReader::deliver(Delivery delivery) {
  const auto& reading = delivery.reading;
  if (reading.rows.size() == 0 && reading.gaps.empty() && delivery.failure.empty()) return;
  const std::lock_guard lock(queueMutex_);
  queuedValuesOfAllCards += valuesIn(delivery);
  const auto last = std::find_if(queue_.rbegin(), queue_.rend(), [&](const Delivery& each) {
    return each.tile == delivery.tile && each.group == delivery.group;
  });
  if (last == queue_.rend() || !join(*last, delivery)) queue_.push_back(std::move(delivery));
}

}  // namespace zescope::metrics
