#pragma once

#include <optional>

#include "level-zero/devices.h"
#include "level-zero/handle.h"
#include "level-zero/metrics/calculate.h"
#include "level-zero/metrics/row_timer.h"

namespace zescope::metrics {

// What one read of a streamer gave.
struct Reading {
  Rows rows;
  std::vector<Gap> gaps;
  uint64_t mergedReports = 0;
  // From stall sampling, whose one row of `rows` is their sum: the columns of a row for each instruction address.
  std::vector<Column> byAddress;
  bool samplesLost = false;
  bool placedByArrival = false;
};

// One open streamer on one tile. Its group must be active for as long as it lives.
class Streamer {
 public:
  Streamer(ze_context_handle_t context, const ze::Device& tile, const ze::Group& group, uint32_t periodNs);

  uint32_t periodNs() const { return description_.samplingPeriod; }
  // Whether the driver pairs the reports' own clock with the host's.
  bool exactlyAligned() const { return exactlyAligned_; }

  // What the driver holds from before this call, in parts of bounded size.
  void drain(std::vector<Reading>& readings);

 private:
  struct Clock {
    uint64_t ticksPerSecond;
    uint64_t validBits;
  };

  static void close(zet_metric_streamer_handle_t streamer) { ZE_TRY(zetMetricStreamerClose, streamer); }

  void open(ze_context_handle_t context, uint32_t periodNs);
  void findClock();
  void readClock();
  std::span<const uint8_t> read(bool& overflowed);
  Reading timedReading(int64_t nowNs);
  Reading stallReading(int64_t nowNs);
  std::vector<Column> columnsOf(std::span<const uint32_t> reports) const;
  std::optional<size_t> columnNamed(std::string_view name) const;

  const ze::Device& tile_;
  ze::Group group_;
  std::vector<zet_metric_properties_t> metrics_;
  zet_metric_streamer_desc_t description_{};
  ze::Handle<zet_metric_streamer_handle_t, close> handle_;
  std::vector<uint8_t> raw_;
  // Megabytes that a thread's streamers can share, as each is done with them before the next is read.
  static inline thread_local ze::Calculation calculation_;
  Clock clock_{};
  bool exactlyAligned_ = true;
  std::optional<RowTimer> timer_;
  int64_t clockReadNs_ = 0;
  int64_t stallsReadNs_ = 0;
};

}  // namespace zescope::metrics
