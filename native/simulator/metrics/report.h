#pragma once

#include <span>

#include "simulator/metrics/catalogue.h"

namespace zescope::sim {

// A counter advances by this much in a nanosecond at level 1.
constexpr int kCountsPerNs = 16;
constexpr int kWeightBits = 32;
// The weight that makes a metric count 1 in such a nanosecond.
constexpr uint64_t kWeightOfOne = (1ULL << kWeightBits) / kCountsPerNs;

// What the hardware writes: running totals, so that only a difference between two reports means anything.
struct Report {
  uint32_t lost;
  uint32_t mhz;
  uint64_t ticks;  // not wrapped; a client sees them only through calculation, which wraps them
  uint64_t ns;
  uint64_t clocks;
  // Two for each signal, with independent noise.
  uint64_t counters[kSignalCount][2];
  uint64_t unused[4];

  // Moves on to `toTicks`, through an activity.
  void advance(uint64_t toTicks, const Activity& activity, bool noisy);
};
static_assert(sizeof(Report) == 256);

struct QueryReport {
  Report begin;
  Report end;
};

uint32_t metricTimestampBits();

// One value for each metric. A streamed row is stamped with its end, and a query's with its beginning.
void calculateRow(std::span<const Metric> metrics, const Report& from, const Report& to, const Report& stamp,
                  zet_typed_value_t* row);

// Keeps, for tests, the totals of what a streamer or a query pool gave out on one tile.
class Bookkeeper {
 public:
  Bookkeeper(int card, int tile, const std::string& group, std::span<const Metric> metrics, uint64_t periodNs);
  ~Bookkeeper();
  Bookkeeper(const Bookkeeper&) = delete;

  // Both need the lock.
  void add(const Report& from, const Report& to, bool spansGap);
  Ledger& ledger() { return *ledger_; }

  const int tile;

 private:
  std::span<const Metric> metrics_;
  Ledger* ledger_;
};

}  // namespace zescope::sim
