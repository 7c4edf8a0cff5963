#include "level-zero/metrics/row_timer.h"

#include <algorithm>
#include <cstdlib>

namespace zescope::metrics {

Timed RowTimer::place(std::span<const Stamp> stamps, int64_t nowNs) {
  Timed timed;
  if (!previous_ && !stamps.empty()) checkOrigin(stamps.back(), nowNs);
  for (uint32_t report = 0; report < stamps.size(); report++) placeOne(stamps[report], report, nowNs, timed);
  return timed;
}

// A report was made between the stream's opening and now. Where the clock says otherwise, the report's arrival is the
// better guide.
void RowTimer::checkOrigin(const Stamp& newest, int64_t nowNs) {
  constexpr int64_t kToleranceNs = 50'000'000;
  if (clock_.empty()) clock_.observe(nowNs, newest.wrappedEndNs);
  const int64_t gpuNs = clock_.unwrapBefore(newest.wrappedEndNs, nowNs);
  const int64_t hostNs = clock_.toHost(gpuNs);
  if (hostNs < openedNs_ - kToleranceNs || hostNs > nowNs + kToleranceNs) shiftNs_ = clock_.toGpu(nowNs) - gpuNs;
}

void RowTimer::placeOne(const Stamp& stamp, uint32_t report, int64_t nowNs, Timed& timed) {
  const int64_t wrappedNs = stamp.wrappedEndNs + shiftNs_;
  const int64_t expectedNs = previous_ ? previous_->gpuNs + stamp.durationNs : 0;
  const int64_t nextNs = clock_.unwrapNear(wrappedNs, expectedNs);
  const bool follows = previous_ && std::abs(nextNs - expectedNs) <= periodNs_ / 2;
  const bool spansOthers = periodsIn(stamp.durationNs) > 1;
  // A long silence may hide whole turns of the clock.
  const int64_t gpuNs = follows && !spansOthers ? nextNs : clock_.unwrapBefore(wrappedNs, nowNs);
  const bool adjoins = follows && gpuNs == nextNs;

  const int64_t earliestNs = previous_ ? previous_->hostNs : INT64_MIN;
  const int64_t endNs = std::max(clock_.toHost(gpuNs), earliestNs + 1);
  const int64_t startNs = adjoins ? earliestNs : std::max(endNs - stamp.durationNs, earliestNs);
  // The row after an overflow spans it, and the hardware's narrow counters may have wrapped meanwhile.
  const bool unsound = spansOthers && (startNs < overflowNs_ || (previous_ && !adjoins));

  // The first report yields no row, so a stream starts up to two periods late by itself.
  const int64_t dueNs = previous_ ? earliestNs : overflowNs_ > openedNs_ ? openedNs_ + 2 * periodNs_ : startNs;
  const int64_t gapStartNs = std::min(dueNs, startNs), gapEndNs = unsound ? endNs : startNs;
  if (gapEndNs > gapStartNs) {
    const int64_t missingNs = adjoins ? stamp.durationNs : gapEndNs - gapStartNs;
    timed.gaps.push_back({gapStartNs, gapEndNs, periodsIn(missingNs)});
  }
  previous_ = {gpuNs, endNs};
  if (unsound) return;

  if (spansOthers) timed.mergedReports += periodsIn(stamp.durationNs) - 1;
  timed.reports.push_back(report);
  timed.rows.startNs.push_back(std::min(startNs, endNs - 1));
  timed.rows.endNs.push_back(endNs);
  timed.rows.durationNs.push_back(static_cast<double>(stamp.durationNs));
}

uint64_t RowTimer::periodsIn(int64_t ns) const {
  return static_cast<uint64_t>((ns + periodNs_ / 2) / periodNs_);
}

}  // namespace zescope::metrics
