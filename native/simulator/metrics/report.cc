#include "simulator/metrics/report.h"

#include "simulator/device/noise.h"
#include "simulator/driver/entry.h"

namespace zescope::sim {
namespace {

__uint128_t weighted(const Metric& metric, const Report& report) {
  const auto& counters = report.counters[metric.signal];
  return __uint128_t{metric.weights[0]} * counters[0] + __uint128_t{metric.weights[1]} * counters[1];
}

// Rounding the running total, not the difference, makes rows add up exactly to the total between any two reports.
uint64_t countBetween(const Metric& metric, const Report& from, const Report& to) {
  if (metric.formula == Formula::kTime) return to.ns - from.ns;
  if (metric.formula == Formula::kClocks) return to.clocks - from.clocks;
  return static_cast<uint64_t>((weighted(metric, to) >> kWeightBits) - (weighted(metric, from) >> kWeightBits));
}

// The metric's mean times the interval's length.
double integralBetween(const Metric& metric, const Report& from, const Report& to) {
  if (metric.formula == Formula::kMeanFrequency) return static_cast<double>(to.clocks - from.clocks) * 1000;
  double sum = 0;
  for (int side = 0; side < 2; side++) {
    const uint64_t counts = to.counters[metric.signal][side] - from.counters[metric.signal][side];
    sum += static_cast<double>(metric.weights[side]) * static_cast<double>(counts);
  }
  return sum / (1ULL << kWeightBits);
}

template <typename Number>
void store(zet_typed_value_t& out, zet_value_type_t type, Number value) {
  out.type = type;
  // The other members hold rubbish, which shows up a client that reads the wrong one.
  out.value.ui64 = 0xdeadbeefdeadbeef;
  if (type == ZET_VALUE_TYPE_UINT64)
    out.value.ui64 = static_cast<uint64_t>(value);
  else if (type == ZET_VALUE_TYPE_FLOAT32)
    out.value.fp32 = static_cast<float>(value);
  else if (type == ZET_VALUE_TYPE_FLOAT64)
    out.value.fp64 = static_cast<double>(value);
  else if (type == ZET_VALUE_TYPE_UINT32)
    out.value.ui32 = static_cast<uint32_t>(value);
  else
    out.value.b8 = value != 0;
}

// The oldest ledger that is not in use.
Ledger& spareLedger() {
  Ledger* oldest = nullptr;
  for (Ledger& ledger : state().ledgers) {
    if (!ledger.owner && (!oldest || ledger.number < oldest->number)) oldest = &ledger;
  }
  failIf(!oldest, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY);
  return *oldest;
}

}  // namespace

void Report::advance(uint64_t toTicks, const Activity& activity, bool noisy) {
  // How far each signal scatters from one report to the next.
  static constexpr double kScatter[kSignalCount] = {0.002, 0.03, 0.04, 0.02, 0.08, 0.08,
                                                    0.15,  0.15, 0.2,  0.05, 0.3,  0.3};
  const uint64_t toNs = ticksToNs(toTicks);
  const auto lengthNs = static_cast<double>(static_cast<int64_t>(toNs - ns));
  uint64_t bits = 0;
  for (int signal = 0; signal < kSignalCount; signal++) {
    if (signal % 2 == 0) bits = scramble(toTicks * kSignalCount + signal + counters[kActive][0]);
    for (uint64_t& counter : counters[signal]) {
      const double scatter = noisy ? kScatter[signal] * static_cast<int16_t>(bits) / INT16_MAX : 0;
      bits >>= 16;
      double level = activity.levels[signal] * (1 + scatter);
      if (signal <= kMatrix) level = std::min(level, 1.0);
      counter += static_cast<int64_t>(level * lengthNs * kCountsPerNs);
    }
  }
  clocks += static_cast<int64_t>(activity.mhz * lengthNs / 1000 + 0.5);
  mhz = static_cast<uint32_t>(activity.mhz + 0.5);
  ticks = toTicks;
  ns = toNs;
}

uint32_t metricTimestampBits() {
  return isXe2() ? 56 : 32;
}

void calculateRow(std::span<const Metric> metrics, const Report& from, const Report& to, const Report& stamp,
                  zet_typed_value_t* row) {
  const double perNs = to.ns == from.ns ? 0 : 1 / static_cast<double>(to.ns - from.ns);
  for (const Metric& metric : metrics) {
    const auto put = [&](auto value) { store(*row++, metric.valueType, value); };
    switch (metric.formula) {
      case Formula::kTime:
      case Formula::kClocks:
      case Formula::kCount:
        put(countBetween(metric, from, to));
        break;
      case Formula::kMeanFrequency:
        put(integralBetween(metric, from, to) * perNs + 0.5);
        break;
      case Formula::kMean:
        put(integralBetween(metric, from, to) * perNs);
        break;
      case Formula::kTimestamp:
        put(ticksToNs(lowBits(stamp.ticks, metricTimestampBits())));
        break;
      case Formula::kFrequency:
        put(to.mhz);
        break;
      case Formula::kConstant:
        put(metric.weights[0]);
        break;
      case Formula::kReportLost:
        put(to.lost);
        break;
    }
  }
}

Bookkeeper::Bookkeeper(int card, int tile, const std::string& group, std::span<const Metric> metrics, uint64_t periodNs)
    : tile(tile), metrics_(metrics.first(std::min<size_t>(metrics.size(), kMaxGroupMetrics))) {
  const Lock lock;
  ledger_ = &spareLedger();
  *ledger_ = {.number = ++state().ledgersOpened,
              .owner = self(),
              .card = card,
              .tile = tile,
              .query = periodNs == 0,
              .periodNs = periodNs};
  copyText(ledger_->group, group);
  ledger_->metricCount = metrics_.size();
  for (size_t index = 0; index < metrics_.size(); index++) {
    copyText(ledger_->metrics[index].name, metrics_[index].name);
    ledger_->metrics[index].additive = metrics_[index].additive();
  }
}

Bookkeeper::~Bookkeeper() {
  const Lock lock;
  ledger_->owner = 0;
}

void Bookkeeper::add(const Report& from, const Report& to, bool spansGap) {
  ledger_->gpuTimeNs += to.ns - from.ns;
  ledger_->wraps += (to.ticks >> metricTimestampBits()) - (from.ticks >> metricTimestampBits());
  for (size_t index = 0; index < metrics_.size(); index++) {
    MetricTotal& total = ledger_->metrics[index];
    if (total.additive) {
      const uint64_t count = countBetween(metrics_[index], from, to);
      total.sum += count;
      if (spansGap) total.inGaps += count;
    } else {
      total.timeWeighted += integralBetween(metrics_[index], from, to);
    }
  }
}

}  // namespace zescope::sim
