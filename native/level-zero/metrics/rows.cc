#include "level-zero/metrics/rows.h"

#include <type_traits>

namespace zescope::metrics {

void Rows::append(const Rows& more) {
  if (columns.empty()) {
    *this = more;
    return;
  }
  const auto extend = [](auto& values, const auto& added) { values.insert(values.end(), added.begin(), added.end()); };
  extend(startNs, more.startNs);
  extend(endNs, more.endNs);
  extend(durationNs, more.durationNs);
  for (size_t i = 0; i < more.columns.size(); i++) {
    std::visit([&](auto& values) { extend(values, std::get<std::decay_t<decltype(values)>>(more.columns[i])); },
               columns[i]);
  }
}

void Rows::dropFirst(size_t count) {
  const auto drop = [&](auto& values) { values.erase(values.begin(), values.begin() + static_cast<ptrdiff_t>(count)); };
  drop(startNs);
  drop(endNs);
  drop(durationNs);
  for (auto& column : columns) std::visit(drop, column);
}

}  // namespace zescope::metrics
