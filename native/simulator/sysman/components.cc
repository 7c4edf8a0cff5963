// Which sensors each model has, and how they are read.

#include <chrono>
#include <cstring>
#include <map>
#include <mutex>

#include "common/raw_clock.h"
#include "simulator/sysman/sysman.h"

namespace zescope::sim {
namespace {

struct Types {
  std::vector<int> onCard;
  std::vector<int> onEachTile;
};

Types typesOf(Part part) {
  const bool integrated = model().integrated();
  const bool tiled = model().tiles > 1;
  const std::vector<int> none;
  const std::vector<int> one = {0};
  switch (part) {
    case Part::kTemperature:
      if (integrated) return {};
      return {{ZES_TEMP_SENSORS_GLOBAL}, {ZES_TEMP_SENSORS_GPU, ZES_TEMP_SENSORS_MEMORY}};
    case Part::kFrequency:
      return {none, tiled ? std::vector<int>{ZES_FREQ_DOMAIN_GPU, ZES_FREQ_DOMAIN_MEMORY} : one};
    case Part::kPower:
      return {one, tiled ? one : none};
    case Part::kEngine:
      if (integrated) return {{ZES_ENGINE_GROUP_RENDER_SINGLE, ZES_ENGINE_GROUP_COPY_SINGLE}};
      return {none,
              {ZES_ENGINE_GROUP_ALL, ZES_ENGINE_GROUP_COMPUTE_ALL, ZES_ENGINE_GROUP_COMPUTE_SINGLE,
               ZES_ENGINE_GROUP_COPY_SINGLE, ZES_ENGINE_GROUP_MEDIA_DECODE_SINGLE}};
    case Part::kMemory:
      return {none, one};
    case Part::kFan:
      return {integrated || tiled ? none : one};
    case Part::kRas:
      return {none, tiled ? std::vector<int>{ZES_RAS_ERROR_TYPE_CORRECTABLE, ZES_RAS_ERROR_TYPE_UNCORRECTABLE} : none};
  }
  return {};
}

uint64_t steadyClockNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void addTo(Physics& sum, const Physics& tile, double celsius) {
  sum.celsius = std::max(sum.celsius, celsius);
  sum.microjoules += tile.microjoules;
  for (int engine = 0; engine < kEngineCount; engine++) sum.activeUs[engine] += tile.activeUs[engine];
  sum.throttledUs += tile.throttledUs;
  sum.bytesRead += tile.bytesRead;
  sum.bytesWritten += tile.bytesWritten;
  sum.pciBytes += tile.pciBytes;
  sum.untilNs = tile.untilNs;
}

}  // namespace

const std::vector<std::shared_ptr<Component>>& componentsOf(int card, Part part) {
  static std::mutex mutex;
  static auto& made = *new std::map<std::pair<int, Part>, std::vector<std::shared_ptr<Component>>>;
  const std::lock_guard guard(mutex);
  auto& components = made[{card, part}];
  if (!components.empty()) return components;
  const Types types = typesOf(part);
  for (const int type : types.onCard) components.push_back(create<Component>(nullptr, part, card, kWholeCard, type));
  for (int tile = 0; tile < model().tiles; tile++) {
    const int place = model().tiles > 1 ? tile : kWholeCard;
    for (const int type : types.onEachTile) components.push_back(create<Component>(nullptr, part, card, place, type));
  }
  return components;
}

std::shared_ptr<Component> component(const void* handle, Part part) {
  auto found = get<Component>(handle);
  if (found->part != part) reject("a handle is of the wrong type");
  return found;
}

Reading::Reading(int card, int tile) : card_(card), tile_(tile) {
  requirePresent(card);
  for (int index = 0; index < model().tiles; index++) {
    if (tile != kWholeCard && tile != index) continue;
    activity = advancePhysics(card, index);
    const Tile& current = state().cards[card].tiles[index];
    addTo(physics, current.physics, current.heldCelsius ?: current.physics.celsius);
    watts += activity.watts;
  }
  // The moment that the counters were integrated to, so that a preempted read still gives exact rates.
  static const uint64_t steadyOffsetNs = steadyClockNs() - rawClockNs();
  timestampUs = (physics.untilNs + steadyOffsetNs) / 1000;
}

double Reading::emit(const char* name, double value) const {
  for (SensorLog& log : state().sensors) {
    if (!log.reads) {
      log = {.card = card_, .tile = tile_, .min = value, .max = value};
      copyText(log.name, name);
    }
    if (log.card != card_ || log.tile != tile_ || std::strcmp(log.name, name) != 0) continue;
    log.last = value;
    log.min = std::min(log.min, value);
    log.max = std::max(log.max, value);
    log.reads++;
    break;
  }
  return value;
}

}  // namespace zescope::sim
