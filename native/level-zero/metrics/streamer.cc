#include "level-zero/metrics/streamer.h"

#include <algorithm>
#include <numeric>

#include "common/raw_clock.h"
#include "level-zero/newer_api.h"

namespace zescope::metrics {
namespace {

// It sizes the hardware's buffer, at twice as many reports.
constexpr uint32_t kLargestNotifyCount = 32'768;
constexpr uint32_t kSmallestNotifyCount = 128;
// One read takes all that a round brings at the highest rate.
constexpr uint32_t kReportsPerRead = 4096;
// Few enough that their values stay in the CPU's cache while each column is taken from them.
constexpr size_t kReportsPerPass = 16;
constexpr int64_t kClockIntervalNs = 250'000'000;
// A reading of both clocks that took longer was interrupted between the two.
constexpr int64_t kSlowestClockReadNs = 500'000;
constexpr int kClockAttempts = 3;

int64_t hostNow() {
  return static_cast<int64_t>(rawClockNs());
}

bool smallerBufferMayHelp(ze_result_t result) {
  return result != ZE_RESULT_SUCCESS && result != ZE_RESULT_NOT_READY && result != ZE_RESULT_ERROR_DEVICE_LOST &&
         result != ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE && result != ZE_RESULT_ERROR_NOT_AVAILABLE;
}

Column newColumn(zet_value_type_t type, size_t size) {
  if (type == ZET_VALUE_TYPE_UINT64) return std::vector<uint64_t>(size);
  if (type == ZET_VALUE_TYPE_FLOAT32) return std::vector<float>(size);
  if (type == ZET_VALUE_TYPE_FLOAT64) return std::vector<double>(size);
  if (type == ZET_VALUE_TYPE_BOOL8) return std::vector<uint8_t>(size);
  return std::vector<uint32_t>(size);
}

// Takes one metric's value from each of some reports, which are `width` values long.
template <typename Value>
void gather(const zet_typed_value_t* inFirstReport, size_t width, std::span<const uint32_t> reports, Value* out) {
  for (const size_t report : reports) {
    const auto& typed = inFirstReport[report * width];
    __builtin_prefetch(&typed + kReportsPerPass * width);
    // Counts are most of all values, and a test for them is quicker than the switch.
    *out++ = typed.type == ZET_VALUE_TYPE_UINT64 ? static_cast<Value>(typed.value.ui64) : ze::valueAs<Value>(typed);
  }
}

}  // namespace

Streamer::Streamer(ze_context_handle_t context, const ze::Device& tile, const ze::Group& group, uint32_t periodNs)
    : tile_(tile), group_(group), metrics_(ze::metricsOf(group)) {
  stallsReadNs_ = hostNow();
  open(context, periodNs);
  findClock();
  timer_.emplace(wrapPeriodNs(clock_.ticksPerSecond, clock_.validBits), std::max(this->periodNs(), 1u), hostNow());
  readClock();

  // With a size of zero the driver gives the room for that many reports, not what is waiting.
  size_t capacity = 0;
  ZE_CALL(zetMetricStreamerReadData, handle_.get(), kReportsPerRead, &capacity, nullptr);
  raw_.resize(capacity);
}

void Streamer::open(ze_context_handle_t context, uint32_t periodNs) {
  ze_result_t result{};
  for (uint32_t count = kLargestNotifyCount; count >= kSmallestNotifyCount; count /= 4) {
    // The driver rewrites both fields with what it granted.
    description_ = {ZET_STRUCTURE_TYPE_METRIC_STREAMER_DESC, nullptr, count, periodNs};
    zet_metric_streamer_handle_t opened = nullptr;
    result = ZE_TRY(zetMetricStreamerOpen, context, tile_.handle, group_.handle, &description_, nullptr, &opened);
    if (result == ZE_RESULT_SUCCESS) *handle_.out() = opened;
    if (!smallerBufferMayHelp(result)) break;
  }
  ze::check("zetMetricStreamerOpen", result);
}

void Streamer::findClock() {
  ze::newer::MetricTimestampsResolution resolution;
  zet_metric_group_properties_t properties{ZET_STRUCTURE_TYPE_METRIC_GROUP_PROPERTIES, &resolution};
  const bool known = ZE_TRY(zetMetricGroupGetProperties, group_.handle, &properties) == ZE_RESULT_SUCCESS &&
                     resolution.ticksPerSecond > 0 && resolution.validBits > 0;
  // Drivers that predate the extension run only GPUs whose report clock has 32 bits.
  clock_ = known ? Clock{resolution.ticksPerSecond, std::min<uint64_t>(resolution.validBits, 64)}
                 : Clock{std::max<uint64_t>(tile_.properties.timerResolution, 1), 32};

  using ze::newer::zetMetricGroupGetGlobalTimestampsExp;
  uint64_t hostNs = 0, ticks = 0;
  exactlyAligned_ =
      known &&
      ZE_TRY(zetMetricGroupGetGlobalTimestampsExp, group_.handle, true, &hostNs, &ticks) == ZE_RESULT_SUCCESS &&
      ticks != 0;
}

void Streamer::readClock() {
  using ze::newer::zetMetricGroupGetGlobalTimestampsExp;
  const auto& device = tile_.properties;
  const Clock clock = exactlyAligned_ ? clock_ : Clock{device.timerResolution, device.timestampValidBits};
  for (int attempt = 1; attempt <= kClockAttempts && clock.ticksPerSecond > 0; attempt++) {
    uint64_t hostNs = 0, ticks = 0;
    clockReadNs_ = hostNow();
    const auto result = exactlyAligned_
                            ? ZE_TRY(zetMetricGroupGetGlobalTimestampsExp, group_.handle, true, &hostNs, &ticks)
                            : ZE_TRY(zeDeviceGetGlobalTimestamps, tile_.handle, &hostNs, &ticks);
    // Without a reading the line goes on as it was.
    if (result != ZE_RESULT_SUCCESS) return;
    const bool lastChance = attempt == kClockAttempts && timer_->clock().empty();
    if (hostNow() - clockReadNs_ > kSlowestClockReadNs && !lastChance) continue;
    timer_->clock().observe(static_cast<int64_t>(hostNs), ticksToNs(ticks, clock.ticksPerSecond, clock.validBits));
    return;
  }
}

void Streamer::drain(std::vector<Reading>& readings) {
  const int64_t beganNs = hostNow();
  if (beganNs - clockReadNs_ >= kClockIntervalNs) readClock();
  const bool byAddress = std::ranges::any_of(metrics_, [](auto& metric) { return metric.metricType == ze::kIpMetric; });
  // One full buffer at most, so that a driver that is never empty cannot hold the thread or fill the memory.
  const uint32_t mostReads = std::max(description_.notifyEveryNReports, kLargestNotifyCount) / kReportsPerRead * 2 + 1;
  for (uint32_t reads = 0; reads < mostReads; reads++) {
    bool overflowed = false;
    const auto raw = read(overflowed);
    const int64_t nowNs = hostNow();
    calculation_ = ze::calculate(group_, raw, std::move(calculation_));
    if (calculation_.setSizes.size() > 1)
      throw std::runtime_error("The driver hides the tiles that its reports are for");
    overflowed |= calculation_.dropped;
    if (overflowed) timer_->overflowed(nowNs);
    readings.push_back(byAddress ? stallReading(nowNs) : timedReading(nowNs));
    readings.back().samplesLost = byAddress && overflowed;
    const auto& ends = readings.back().rows.endNs;
    const bool caughtUp = !byAddress && !ends.empty() && ends.back() >= beganNs;
    if (caughtUp || (raw.size() < raw_.size() && !overflowed)) return;
  }
}

std::span<const uint8_t> Streamer::read(bool& overflowed) {
  size_t size = raw_.size();
  const auto result = ZE_TRY(zetMetricStreamerReadData, handle_.get(), kReportsPerRead, &size, raw_.data());
  overflowed = ze::droppedData("zetMetricStreamerReadData", result);
  return {raw_.data(), std::min(size, raw_.size())};
}

Reading Streamer::timedReading(int64_t nowNs) {
  const size_t count = calculation_.values.size() / metrics_.size();
  const auto end = columnNamed("QueryBeginTime"), duration = columnNamed("GpuTime");
  if (!end)
    throw std::runtime_error(std::string(group_.properties.name) + " has no QueryBeginTime to place its reports by");
  std::vector<Stamp> stamps(count);
  for (size_t report = 0; report < count; report++) {
    const auto* values = &calculation_.values[report * metrics_.size()];
    stamps[report] = {ze::valueAs<int64_t>(values[*end]),
                      duration ? ze::valueAs<int64_t>(values[*duration]) : periodNs()};
  }
  auto timed = timer_->place(stamps, nowNs);
  timed.rows.columns = columnsOf(timed.reports);
  return {.rows = std::move(timed.rows),
          .gaps = std::move(timed.gaps),
          .mergedReports = timed.mergedReports,
          .placedByArrival = timer_->shifted()};
}

// Stall samples have no times, so their sum is put in the interval since the last read.
Reading Streamer::stallReading(int64_t nowNs) {
  std::vector<uint32_t> reports(calculation_.values.size() / metrics_.size());
  std::iota(reports.begin(), reports.end(), 0);
  const int64_t startNs = std::exchange(stallsReadNs_, std::max(nowNs, stallsReadNs_ + 1));
  Reading reading{.rows = {{startNs}, {stallsReadNs_}, {static_cast<double>(stallsReadNs_ - startNs)}},
                  .byAddress = columnsOf(reports)};
  for (const auto& column : reading.byAddress) {
    const auto sum = []<typename Value>(const std::vector<Value>& values) -> Column {
      return std::vector<Value>{std::accumulate(values.begin(), values.end(), Value{})};
    };
    reading.rows.columns.push_back(std::visit(sum, column));
  }
  return reading;
}

std::vector<Column> Streamer::columnsOf(std::span<const uint32_t> reports) const {
  std::vector<Column> columns;
  for (const auto& metric : metrics_) columns.push_back(newColumn(metric.resultType, reports.size()));
  for (size_t first = 0; first < reports.size(); first += kReportsPerPass) {
    const auto pass = reports.subspan(first, std::min(kReportsPerPass, reports.size() - first));
    for (size_t metric = 0; metric < columns.size(); metric++) {
      const auto fill = [&](auto& values) {
        gather(&calculation_.values[metric], metrics_.size(), pass, &values[first]);
      };
      std::visit(fill, columns[metric]);
    }
  }
  return columns;
}

std::optional<size_t> Streamer::columnNamed(std::string_view name) const {
  const auto found = std::ranges::find_if(metrics_, [&](auto& metric) { return metric.name == name; });
  return found == metrics_.end() ? std::nullopt : std::optional(static_cast<size_t>(found - metrics_.begin()));
}

}  // namespace zescope::metrics
