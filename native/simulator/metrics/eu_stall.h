#pragma once

#include "simulator/metrics/stream.h"

namespace zescope::sim {

constexpr int kStallReasons = 10;

struct StallRecord {
  uint64_t address;  // without its low three bits
  uint8_t counts[kStallReasons];
  uint8_t unused[46];
};
static_assert(sizeof(StallRecord) == 64);

const MetricSet& euStallSet();

// One row for each address in the data. Gives the number of values.
uint32_t calculateStalls(std::span<const uint8_t> data, std::span<zet_typed_value_t> values);

}  // namespace zescope::sim
