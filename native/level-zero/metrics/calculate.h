#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "level-zero/metrics/groups.h"

namespace zescope::ze {

struct Calculation {
  // Report after report, each in the order of metricsOf. Data from a card of several tiles gives a set for each.
  std::vector<zet_typed_value_t> values;
  // How many values each set has.
  std::vector<uint32_t> setSizes;
  // The data itself says that samples were lost.
  bool dropped = false;
};

// Whether a call warned of lost data, which leaves the rest valid. Throws if it failed.
bool droppedData(const char* call, ze_result_t result);

// The raw report of a query. The driver cannot say that it is too early, so wait for the query's end first.
std::vector<uint8_t> dataOf(zet_metric_query_handle_t query);

// For a stream the driver remembers the last report, so each buffer must be calculated once, and in order.
// `reused` lends its memory to the result.
Calculation calculate(const Group& group, std::span<const uint8_t> raw, Calculation reused = {});

// Reads the member that the value's tag names.
template <typename Number>
Number valueAs(const zet_typed_value_t& typed) {
  // The 8- and 16-bit types of newer specifications.
  constexpr uint32_t kUint8 = 6, kUint16 = 7;
  switch (static_cast<uint32_t>(typed.type)) {
    case ZET_VALUE_TYPE_UINT32:
      return static_cast<Number>(typed.value.ui32);
    case ZET_VALUE_TYPE_UINT64:
      return static_cast<Number>(typed.value.ui64);
    case ZET_VALUE_TYPE_FLOAT32:
      return static_cast<Number>(typed.value.fp32);
    case ZET_VALUE_TYPE_FLOAT64:
      return static_cast<Number>(typed.value.fp64);
    case ZET_VALUE_TYPE_BOOL8:
    case kUint8:
      return static_cast<Number>(typed.value.b8);
    case kUint16:
      return static_cast<Number>(typed.value.ui32 & 0xffff);
    default:
      throw std::runtime_error("The driver gave a metric value that is not a number");
  }
}

}  // namespace zescope::ze
