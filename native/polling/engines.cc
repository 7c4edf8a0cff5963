#include "polling/engines.h"

#include <algorithm>
#include <memory>

namespace zescope::polling {
namespace {

using enum EngineClass;

struct Group {
  const char* name;
  std::vector<EngineClass> classes;
  // Otherwise it is the mean over all their engines.
  bool busiestClass = false;
};

const Group kGroups[] = {
    {"All engines", {compute, render, copy, codec, enhancement}},
    {"Busiest engines", {compute, render, copy, codec, enhancement}, true},
    {"Compute engines", {compute}},
    {"Render engines", {render}},
    {"Copy engines", {copy}},
    {"Media engines", {codec, enhancement}},
};

struct Shared {
  std::function<std::optional<BusyEngines>()> read;
  std::optional<BusyEngines> latest;
  uint64_t round = 0;
};

double percentOf(const Group& group, const std::map<EngineClass, uint32_t>& counts, BusyEngines busy) {
  double used = 0, engines = 0, busiest = 0;
  for (const auto& [engineClass, count] : counts) {
    if (std::ranges::count(group.classes, engineClass) == 0) continue;
    // Counts that arrive late, or a moment apart from their clock, can make a little more than all.
    const double ofClass = std::min<double>(busy[engineClass], count);
    used += ofClass;
    engines += count;
    busiest = std::max(busiest, ofClass / count);
  }
  return 100 * (group.busiestClass ? busiest : used / engines);
}

}  // namespace

std::vector<Sensor> engineGroups(const std::map<EngineClass, uint32_t>& counts,
                                 std::function<std::optional<BusyEngines>()> read, const char* source) {
  const auto shared = std::make_shared<Shared>(Shared{std::move(read)});
  std::vector<Sensor> sensors;
  for (const auto& group : kGroups) {
    if (std::ranges::none_of(group.classes, [&](auto engineClass) { return counts.contains(engineClass); })) continue;
    const auto percent = [=, seen = uint64_t{0}]() mutable {
      // The first to come back for more begins the next round.
      if (seen == shared->round) {
        shared->latest = shared->read();
        shared->round++;
      }
      seen = shared->round;
      return Values{shared->latest ? Json(percentOf(group, counts, *shared->latest)) : missing("pending")};
    };
    sensors.push_back({.kind = "engine",
                       .name = group.name,
                       .readers = {{.fields = {"utilization"}, .read = percent, .source = source}}});
  }
  return sensors;
}

}  // namespace zescope::polling
