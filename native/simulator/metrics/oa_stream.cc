// The stream of ordinary hardware counters.

#include <bit>
#include <cstring>
#include <utility>

#include "common/raw_clock.h"
#include "simulator/metrics/stream.h"

namespace zescope::sim {
namespace {

constexpr uint32_t kSmallestBuffer = 128 << 10;
constexpr uint32_t kFixedBuffer = 16 << 20;
constexpr uint32_t kLargestBuffer = 128 << 20;
constexpr uint32_t kMinPeriodNs = 200;

class OaStream : public Stream {
 public:
  OaStream(Group& group, uint64_t periodTicks, uint32_t periodNs, size_t capacity, uint64_t startTicks)
      : Stream(group),
        periodTicks_(periodTicks),
        capacity_(capacity),
        bookkeeper_(group.card, tileIndex_, group.set.name, group.set.metrics, periodNs) {
    latest_.ticks = startTicks;
    latest_.ns = ticksToNs(latest_.ticks);
    latest_.counters[kActive][0] = group.card * kMaxTiles + tileIndex_;  // so that each tile has its own noise
    group.tile().script = {};
    group.lastReport.reset();
  }

  size_t reportSize() const override { return sizeof(Report); }
  size_t capacity() const override { return capacity_; }

  Read read(std::span<uint8_t> out) override {
    takeScript();
    Workload workload(group_.card, tileIndex_, clock_.hostNsAt(latest_.ticks));
    const auto waitingTicks = static_cast<int64_t>(clock_.ticksAt(rawClockNs()) - latest_.ticks);
    uint64_t due = std::max<int64_t>(waitingTicks, 0) / periodTicks_;
    due -= drop(due, workload);
    const uint64_t count = std::min(due, out.size() / sizeof(Report));
    if (count == 0) return {};

    Report first{};
    for (uint64_t index = 0; index < count; index++) {
      advance(1, workload);
      if (index == 0) first = latest_;
      std::memcpy(&out[index * sizeof(Report)], &latest_, sizeof(Report));
    }
    account(first, count);
    return {count * sizeof(Report), std::exchange(overflowed_, false)};
  }

 private:
  void takeScript() {
    const Lock lock;
    clock_ = state().cards[group_.card].clock;
    noisy_ = !conditions().noiseless;
    const StreamScript added = std::exchange(group_.tile().script, {});
    if (added.dropReports) script_ = {added.dropReports, added.dropSilently, script_.spike};
    script_.spike |= added.spike;
  }

  void advance(uint64_t periods, Workload& workload) {
    const uint64_t toTicks = latest_.ticks + periods * periodTicks_;
    Activity activity = workload.during(clock_.hostNsAt(latest_.ticks), clock_.hostNsAt(toTicks));
    if (std::exchange(script_.spike, false)) {
      activity.levels[kRead] *= 100;
      activity.levels[kWrite] *= 100;
    }
    latest_.advance(toTicks, activity, noisy_);
  }

  // Passes over the oldest of the reports that are due, where a test or a full buffer says so. Gives how many.
  uint64_t drop(uint64_t due, Workload& workload) {
    constexpr uint64_t kMaxSteps = 1000;
    const uint64_t scripted = std::min<uint64_t>(due, script_.dropReports);
    const uint64_t excess = due - scripted > capacity_ ? due - scripted - capacity_ : 0;
    script_.dropReports -= scripted;
    overflowed_ |= excess > 0 || (scripted > 0 && !script_.dropSilently);
    const uint64_t count = scripted + excess;
    for (uint64_t left = count; left > 0;) {
      const uint64_t step = std::min(left, count / kMaxSteps + 1);
      advance(step, workload);
      left -= step;
    }
    dropped_ += count;
    return count;
  }

  void account(const Report& first, uint64_t count) {
    const Lock lock;
    Ledger& ledger = bookkeeper_.ledger();
    if (delivered_)
      bookkeeper_.add(*delivered_, first, overflowed_);
    else
      ledger.firstNs = clock_.hostNsAt(first.ticks);
    bookkeeper_.add(first, latest_, false);
    delivered_ = latest_;
    ledger.lastNs = clock_.hostNsAt(latest_.ticks);
    ledger.reports += count;
    ledger.droppedReports = dropped_;
    ledger.overflows += overflowed_;
  }

  const uint64_t periodTicks_;
  const size_t capacity_;
  Bookkeeper bookkeeper_;
  Clock clock_{};
  bool noisy_ = true;
  StreamScript script_{};
  Report latest_{};
  std::optional<Report> delivered_;
  uint64_t dropped_ = 0;
  bool overflowed_ = false;
};

}  // namespace

std::unique_ptr<Stream> openOaStream(Group& group, zet_metric_streamer_desc_t& desc, uint64_t startTicks) {
  const uint32_t tickNs = 1'000'000'000 / model().ticksPerSecond;
  if (desc.samplingPeriod < 2 * tickNs) reject("the period is below two ticks", ZE_RESULT_ERROR_UNKNOWN);
  const uint32_t periodTicks = std::bit_floor(desc.samplingPeriod / tickNs);
  const uint32_t notifyLimit = conditions().maxNotifyReports;
  const bool refused = periodTicks * tickNs < kMinPeriodNs || (notifyLimit && desc.notifyEveryNReports > notifyLimit);
  failIf(refused, ZE_RESULT_ERROR_UNKNOWN);

  // In 32 bits, as in Intel's driver, so that a huge N gives a small buffer.
  const uint32_t asked = desc.notifyEveryNReports * uint32_t{2 * sizeof(Report)};
  const uint32_t largest = model().integrated() ? kFixedBuffer : kLargestBuffer;
  const uint32_t bytes =
      conditions().fixedBufferSize ? kFixedBuffer : std::bit_floor(std::clamp(asked, kSmallestBuffer, largest));
  desc.samplingPeriod = periodTicks * tickNs;
  desc.notifyEveryNReports = bytes / sizeof(Report) / 2;
  return std::make_unique<OaStream>(group, periodTicks, desc.samplingPeriod, bytes / sizeof(Report), startTicks);
}

}  // namespace zescope::sim
