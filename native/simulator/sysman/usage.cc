// Engines, memory, the PCI link, errors and processes.

#include "simulator/device/noise.h"
#include "simulator/sysman/sysman.h"

namespace zescope::sim {
namespace {

Engine engineOf(int group) {
  if (group == ZES_ENGINE_GROUP_COPY_SINGLE) return kCopyEngine;
  return group == ZES_ENGINE_GROUP_MEDIA_DECODE_SINGLE ? kMediaEngine : kComputeEngine;
}

void zesEngineGetProperties(zes_engine_handle_t handle, zes_engine_properties_t* out) {
  const auto engine = component(handle, Part::kEngine);
  engine->describe(out, ZES_STRUCTURE_TYPE_ENGINE_PROPERTIES).type = static_cast<zes_engine_group_t>(engine->type);
}

void zesEngineGetActivity(zes_engine_handle_t handle, zes_engine_stats_t* out) {
  const auto engine = component(handle, Part::kEngine);
  const Reading reading(*engine);
  const auto& activeUs = reading.physics.activeUs;
  const double active =
      activeUs[engineOf(engine->type)] + (engine->type == ZES_ENGINE_GROUP_ALL ? activeUs[kCopyEngine] / 2 : 0);
  const double perUs = conditions().engineTimesInTicks ? static_cast<double>(model().ticksPerSecond) / 1e6 : 1;
  *out = {static_cast<uint64_t>(active * perUs),
          static_cast<uint64_t>(static_cast<double>(reading.timestampUs) * perUs)};
}

void zesMemoryGetProperties(zes_mem_handle_t handle, zes_mem_properties_t* out) {
  auto& properties = component(handle, Part::kMemory)->describe(out, ZES_STRUCTURE_TYPE_MEM_PROPERTIES);
  const bool hbm = model().family == Family::kMax;
  const bool own = !model().integrated();
  properties.type = hbm ? ZES_MEM_TYPE_HBM : own ? ZES_MEM_TYPE_GDDR6 : ZES_MEM_TYPE_DDR;
  properties.location = own ? ZES_MEM_LOC_DEVICE : ZES_MEM_LOC_SYSTEM;
  properties.physicalSize = own ? model().memoryBytes : 0;
  const int channels = hbm ? 32 : model().family == Family::kBattlemage ? 6 : 8;
  properties.busWidth = orSentinel(channels * (hbm ? 128 : 32), own);
  properties.numChannels = orSentinel(channels, own);
}

void zesMemoryGetState(zes_mem_handle_t handle, zes_mem_state_t* out) {
  const auto memory = component(handle, Part::kMemory);
  auto& current = blank(out, ZES_STRUCTURE_TYPE_MEM_STATE);
  const Reading reading(*memory);
  reapTheDead();
  // An integrated GPU's "size" is the host's available memory, which comes and goes.
  const double sway = model().integrated() ? 0.9 + 0.05 * wander(0, reading.physics.untilNs, 700'000'000) : 1;
  current.size = static_cast<uint64_t>(static_cast<double>(model().memoryBytes) * sway) & ~0xfffULL;
  const Levels& levels = reading.activity.levels;
  const double share = levels[kMatrix] > 0.1 ? 0.71 : levels[kBusy] > 0.2 ? 0.38 : 0.3;
  uint64_t used = static_cast<uint64_t>(static_cast<double>(current.size) * share) & ~0xfffULL;
  for (const Process& process : state().processes) used += process.memoryBytes[memory->card] / model().tiles;
  current.free = current.size - std::min(used, current.size);
  current.health = model().family == Family::kMax ? ZES_MEM_HEALTH_OK : ZES_MEM_HEALTH_UNKNOWN;
  reading.emit("memory.size", static_cast<double>(current.size));
  reading.emit("memory.free", static_cast<double>(current.free));
}

void zesMemoryGetBandwidth(zes_mem_handle_t handle, zes_mem_bandwidth_t* out) {
  const auto memory = component(handle, Part::kMemory);
  requireSupported(!model().integrated() && !conditions().noTrafficCounters);
  const Reading reading(*memory);
  const auto counter = [&](const char* name, double bytes) {
    return lowBits(static_cast<uint64_t>(reading.emit(name, bytes)), conditions().bandwidthCounterBits ?: 64);
  };
  *out = {counter("memory.read", reading.physics.bytesRead), counter("memory.written", reading.physics.bytesWritten),
          static_cast<uint64_t>(model().memoryBytesPerNs * 1e9), reading.timestampUs};
}

void zesRasGetProperties(zes_ras_handle_t handle, zes_ras_properties_t* out) {
  const auto errors = component(handle, Part::kRas);
  errors->describe(out, ZES_STRUCTURE_TYPE_RAS_PROPERTIES).type = static_cast<zes_ras_error_type_t>(errors->type);
}

// Counts are added to what the caller's structure holds, as in Intel's driver.
void zesRasGetState(zes_ras_handle_t handle, ze_bool_t clear, zes_ras_state_t* out) {
  const auto errors = component(handle, Part::kRas);
  typed(out, ZES_STRUCTURE_TYPE_RAS_STATE);
  failIf(clear && !conditions().root, ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS);
  const Reading reading(*errors);
  auto& counts = errors->tileState().rasErrors[errors->type];
  if (clear) std::ranges::fill(counts, 0);
  for (int category = 0; category < kRasCategories; category++) out->category[category] += counts[category];
}

bool countsPciTraffic() {
  return !model().integrated() && !conditions().noTrafficCounters;
}

zes_pci_speed_t linkSpeed() {
  if (model().integrated() || conditions().sentinels) return {-1, -1, -1};
  if (model().family == Family::kMax) return {5, 16, 63'015'384'615};
  if (model().family == Family::kBattlemage) return {4, 8, 15'753'846'153};
  return {4, 16, 31'507'692'307};
}

zes_process_state_t processState(uint32_t pid, uint64_t bytes) {
  return {
      .processId = pid, .memSize = bytes, .engines = bytes ? zes_engine_type_flags_t{ZES_ENGINE_TYPE_FLAG_COMPUTE} : 0};
}

// A sandboxed process' own pid would name some other process here, so it gets one that no real process has.
std::vector<zes_process_state_t> processesOn(int card, uint32_t imaginedCount) {
  uint32_t imaginedPid = 5'000'000;
  std::vector<zes_process_state_t> processes;
  for (const Process& process : state().processes) {
    if (!process.pid) continue;
    const uint32_t pid = process.pidNamespace == ownProcess().pidNamespace ? process.pid : imaginedPid++;
    processes.push_back(processState(pid, process.memoryBytes[card]));
  }
  for (uint32_t index = 0; index < imaginedCount; index++) processes.push_back(processState(imaginedPid++, 1 << 20));
  return processes;
}

}  // namespace

void zesDevicePciGetProperties(zes_device_handle_t device, zes_pci_properties_t* out) {
  auto& properties = blank(out, ZES_STRUCTURE_TYPE_PCI_PROPERTIES);
  properties.address = {0, pciBusOf(sysmanCard(device)), pciDevice(), 0};
  properties.maxSpeed = linkSpeed();
  properties.haveBandwidthCounters = properties.havePacketCounters = countsPciTraffic();
}

void zesDevicePciGetState(zes_device_handle_t device, zes_pci_state_t* out) {
  requirePresent(sysmanCard(device));
  requireSupported(!model().integrated());
  blank(out, ZES_STRUCTURE_TYPE_PCI_STATE).status = ZES_PCI_LINK_STATUS_GOOD;
  out->speed = linkSpeed();
}

void zesDevicePciGetStats(zes_device_handle_t device, zes_pci_stats_t* out) {
  const int card = sysmanCard(device);
  requireSupported(countsPciTraffic());
  const Reading reading(card, kWholeCard);
  const auto received = static_cast<uint64_t>(reading.emit("pci.received", reading.physics.pciBytes));
  const auto sent = static_cast<uint64_t>(reading.emit("pci.sent", reading.physics.pciBytes / 8));
  *out = {reading.timestampUs, 0, (received + sent) / 256, received, sent, linkSpeed()};
}

void zesDeviceProcessesGetState(zes_device_handle_t device, uint32_t* count, zes_process_state_t* out) {
  static uint32_t arrived = 0;
  const int card = sysmanCard(device);
  const Reading reading(card, kWholeCard);
  reapTheDead();
  const bool sizing = *count == 0 || !out;
  if (!sizing && conditions().processArrivals) {
    state().conditions.processArrivals--;
    arrived++;
  }
  const auto processes = processesOn(card, arrived);
  const uint32_t room = *count;
  *count = processes.size();
  if (sizing) return;
  failIf(room < processes.size(), ZE_RESULT_ERROR_INVALID_SIZE);
  for (auto process : processes) {
    process.stype = typed(out, ZES_STRUCTURE_TYPE_PROCESS_STATE).stype;
    *out++ = process;
  }
}

SIM_TABLE(zesGetEngine, zes_engine_dditable_t) {
  table->pfnGetProperties = SIM_ENTRY(zesEngineGetProperties);
  table->pfnGetActivity = SIM_ENTRY(zesEngineGetActivity);
}

SIM_TABLE(zesGetMemory, zes_memory_dditable_t) {
  table->pfnGetProperties = SIM_ENTRY(zesMemoryGetProperties);
  table->pfnGetState = SIM_ENTRY(zesMemoryGetState);
  table->pfnGetBandwidth = SIM_ENTRY(zesMemoryGetBandwidth);
}

SIM_TABLE(zesGetRas, zes_ras_dditable_t) {
  table->pfnGetProperties = SIM_ENTRY(zesRasGetProperties);
  table->pfnGetState = SIM_ENTRY(zesRasGetState);
}

}  // namespace zescope::sim
