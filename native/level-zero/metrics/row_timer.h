#pragma once

#include <optional>
#include <span>

#include "level-zero/metrics/clock_model.h"
#include "level-zero/metrics/rows.h"

namespace zescope::metrics {

// A report's QueryBeginTime, which in a stream is its end, and its GpuTime.
struct Stamp {
  int64_t wrappedEndNs;
  int64_t durationNs;
};

struct Timed {
  // With times, and no columns yet.
  Rows rows;
  // Which report each row is.
  std::vector<uint32_t> reports;
  std::vector<Gap> gaps;
  // Reports that went missing one by one. The next row takes in their counts, so they leave no gap.
  uint64_t mergedReports = 0;
};

// Puts one stream's reports on the host's clock, and finds what is missing between them.
class RowTimer {
 public:
  RowTimer(int64_t wrapNs, int64_t periodNs, int64_t openedNs)
      : clock_(wrapNs), periodNs_(periodNs), openedNs_(openedNs) {}

  ClockModel& clock() { return clock_; }

  // Whether the reports' clock turned out not to be the one that was read, so that their arrival places them.
  bool shifted() const { return shiftNs_ != 0; }

  // Says that the driver's buffer overflowed before `nowNs`.
  void overflowed(int64_t nowNs) { overflowNs_ = nowNs; }

  // `nowNs` is when the reports had been read.
  Timed place(std::span<const Stamp> stamps, int64_t nowNs);

 private:
  struct End {
    int64_t gpuNs;
    int64_t hostNs;
  };

  void checkOrigin(const Stamp& newest, int64_t nowNs);
  void placeOne(const Stamp& stamp, uint32_t report, int64_t nowNs, Timed& timed);
  uint64_t periodsIn(int64_t ns) const;

  ClockModel clock_;
  int64_t periodNs_;
  int64_t openedNs_;
  int64_t overflowNs_ = INT64_MIN;
  // Added to every stamp, where the reports' clock turns out not to be the one that was read.
  int64_t shiftNs_ = 0;
  std::optional<End> previous_;
};

}  // namespace zescope::metrics
