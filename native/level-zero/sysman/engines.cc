#include "polling/engines.h"

#include <algorithm>

#include "level-zero/sysman/sensors.h"

namespace zescope::sysman {
namespace {

using namespace polling;

// The types of zes_engine_group_t that are used by number, since the headers may lack them or deprecate them.
enum : size_t { kCompute = 4, kRender, kDecode, kEncode, kCopy, kEnhancement, kCodec = 14 };

constexpr const char* kNames[] = {
    "All engines",    "Compute engines",    "Media engines", "Copy engines",
    "Compute engine", "Render engine",      "Decode engine", "Encode engine",
    "Copy engine",    "Enhancement engine", "3D engine",     "Render and compute engines",
    "Render engines", "3D engines",         "Codec engine",
};

const std::map<size_t, EngineClass> kClasses = {
    {kCompute, EngineClass::compute},         {kRender, EngineClass::render}, {kCopy, EngineClass::copy},
    {kEnhancement, EngineClass::enhancement}, {kCodec, EngineClass::codec},   {kDecode, EngineClass::codec},
};

// One engine, or a group of them.
struct Engine {
  zes_engine_handle_t handle;
  size_t type;
  // i915 counts microseconds and xe counts ticks, so only the ratio of the two counters means anything.
  Rate busy{1};

  zes_engine_stats_t stats() const {
    zes_engine_stats_t stats{};
    ZE_CALL(zesEngineGetActivity, handle, &stats);
    return stats;
  }
};

// Intel's driver lists each video engine twice, as a decoder and as an encoder.
void joinCodecs(std::vector<Engine>& engines) {
  if (std::ranges::count(engines, kDecode, &Engine::type) != std::ranges::count(engines, kEncode, &Engine::type))
    return;
  std::erase_if(engines, [](const Engine& engine) { return engine.type == kEncode; });
  for (auto& engine : engines) engine.type = engine.type == kDecode ? kCodec : engine.type;
}

Sensor sensorOf(const Engine& engine) {
  const auto read = [engine, percent = Rate(100)]() mutable {
    const auto stats = engine.stats();
    return Values{percent.next(stats.activeTime, stats.timestamp)};
  };
  return {.name = nameAt(kNames, engine.type, "Engine group"), .readers = {{{"utilization"}, read}}};
}

Sensors groupsOf(std::vector<Engine> singles) {
  std::map<EngineClass, uint32_t> counts;
  for (const auto& engine : singles) counts[kClasses.at(engine.type)]++;
  return engineGroups(counts, [singles]() mutable {
    BusyEngines busy;
    bool complete = true;
    for (auto& engine : singles) {
      const auto stats = engine.stats();
      const auto share = engine.busy.since(stats.activeTime, stats.timestamp);
      complete &= share.has_value();
      busy[kClasses.at(engine.type)] += share.value_or(0);
    }
    return complete ? std::optional(busy) : std::nullopt;
  });
}

// Under xe the driver's groups are means in which video engines count twice, and under Linux's own i915 there are none.
Sensors sensorsOfPlace(std::vector<Engine> engines, const std::optional<kernel::Gpu>& gpu) {
  joinCodecs(engines);
  auto singles = engines;
  std::erase_if(singles, [](const Engine& engine) { return !kClasses.contains(engine.type); });
  const bool ownGroups = !singles.empty() && (singles.size() == engines.size() || (gpu && gpu->xe));
  Sensors sensors = ownGroups ? groupsOf(singles) : Sensors();
  for (const auto& engine : ownGroups ? singles : engines) sensors.push_back(sensorOf(engine));
  return sensors;
}

}  // namespace

Sensors engineSensors(const Device& device) {
  std::map<std::optional<uint32_t>, std::vector<Engine>> byTile;
  for (auto handle : ZES_LIST(zes_engine_handle_t, zesDeviceEnumEngineGroups, device)) {
    zes_engine_properties_t properties{.stype = ZES_STRUCTURE_TYPE_ENGINE_PROPERTIES};
    ZE_CALL(zesEngineGetProperties, handle, &properties);
    byTile[device.tileOf(properties)].push_back({handle, static_cast<size_t>(properties.type)});
  }
  Sensors sensors;
  for (const auto& [tile, engines] : byTile) {
    for (auto& sensor : sensorsOfPlace(engines, device.kernelGpu())) {
      sensor.tile = tile;
      sensors.push_back(std::move(sensor));
    }
  }
  return sensors;
}

}  // namespace zescope::sysman
