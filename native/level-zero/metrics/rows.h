#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

namespace zescope::metrics {

// In the order of zet_value_type_t.
using Column = std::variant<std::vector<uint32_t>, std::vector<uint64_t>, std::vector<float>, std::vector<double>,
                            std::vector<uint8_t>>;

inline size_t lengthOf(const std::vector<Column>& columns) {
  return columns.empty() ? 0 : std::visit([](auto& values) { return values.size(); }, columns[0]);
}

// Reports as columns, on the host's clock. Where nothing is missing, a row starts exactly at the end of the one before.
struct Rows {
  std::vector<int64_t> startNs;
  std::vector<int64_t> endNs;
  // By the GPU's own clock.
  std::vector<double> durationNs;
  std::vector<Column> columns;

  size_t size() const { return endNs.size(); }
  void append(const Rows& more);
  void dropFirst(size_t count);
};

struct Gap {
  int64_t startNs;
  int64_t endNs;
  uint64_t lostReports;
};

}  // namespace zescope::metrics
