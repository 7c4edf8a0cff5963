// The engines' activity, which both kernel drivers give through perf_event_open.
#pragma once

#include <linux/perf_event.h>

#include <optional>
#include <string>

namespace stand_in::pmu {

/** As in the `type` file of the made-up /sys. */
constexpr uint32_t kType = 4242;

int open(const perf_event_attr& event, int cpu, int leader);

/** What a read of `fd` gives, if it is an event. */
std::optional<std::string> read(int fd);

}  // namespace stand_in::pmu
