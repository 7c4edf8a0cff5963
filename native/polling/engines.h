#pragma once

#include <map>

#include "polling/sensor.h"

namespace zescope::polling {

enum class EngineClass { compute, render, copy, codec, enhancement };

// How many engines of each class were busy, on average over a time. A class that is left out was idle.
using BusyEngines = std::map<EngineClass, double>;

// The sensors of a location's engine groups, in which each engine counts once. `read` is called once in a round, and is
// empty while it has nothing to compare with. The sensors must be polled together.
std::vector<Sensor> engineGroups(const std::map<EngineClass, uint32_t>& counts,
                                 std::function<std::optional<BusyEngines>()> read, const char* source = nullptr);

}  // namespace zescope::polling
