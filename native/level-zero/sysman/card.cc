#include "level-zero/sysman/card.h"

#include <strings.h>

#include <cstring>

#include "level-zero/sysman/sensors.h"
#include "level-zero/sysman/supplement.h"

namespace zescope::sysman {
namespace {

using namespace polling;

constexpr const char* kLinkStatus[] = {"unknown", "good", "quality problems", "stability problems"};
constexpr const char* kEngineKinds[] = {"other", "compute", "3D", "media", "copy", "render"};

template <size_t Size>
std::string textOf(const char (&field)[Size]) {
  return {field, strnlen(field, Size)};
}

Json knownText(const std::string& text) {
  return text.empty() || strcasecmp(text.c_str(), "unknown") == 0 ? missing("unknown") : Json(text);
}

Json describeTopology(const ze_device_properties_t& core) {
  const auto units = core.numSlices * core.numSubslicesPerSlice * core.numEUsPerSubslice;
  if (units == 0) return missing("unknown");
  using std::to_string;
  return to_string(units) + " EUs of " + to_string(core.numThreadsPerEU) +
         " threads (slices × sub-slices × EUs: " + to_string(core.numSlices) + " × " +
         to_string(core.numSubslicesPerSlice) + " × " + to_string(core.numEUsPerSubslice) + ")";
}

zes_pci_properties_t pciOf(const Device& device) {
  zes_pci_properties_t pci{.stype = ZES_STRUCTURE_TYPE_PCI_PROPERTIES};
  ZE_CALL(zesDevicePciGetProperties, device.handle(), &pci);
  return pci;
}

Json::Fields identityOf(const Device& device) {
  const auto& properties = device.properties();
  const auto address = [&] { return ze::formatPciAddress(pciOf(device).address); };
  const auto link = [&] {
    const auto speed = pciOf(device).maxSpeed;
    return describeLink(speed.gen, speed.width);
  };
  return {{"vendor", knownText(textOf(properties.vendorName))},
          {"brand", knownText(textOf(properties.brandName))},
          {"model", knownText(textOf(properties.modelName))},
          {"serialNumber", knownText(textOf(properties.serialNumber))},
          {"boardNumber", knownText(textOf(properties.boardNumber))},
          {"driver", knownText(textOf(properties.driverVersion))},
          {"pciAddress", attempt(address)},
          {"pciLink", attempt(link)},
          {"topology", describeTopology(properties.core)}};
}

Sensors linkSensors(const Device& device) {
  const auto handle = device.handle();
  const auto pci = pciOf(device);
  const auto traffic = [=, received = Rate(1e6), sent = Rate(1e6)]() mutable {
    zes_pci_stats_t stats{};
    ZE_CALL(zesDevicePciGetStats, handle, &stats);
    const auto replays = pci.haveReplayCounters ? Json(stats.replayCounter) : missing("unknown");
    if (!pci.haveBandwidthCounters) return Values{missing("unknown"), missing("unknown"), replays};
    return Values{received.next(stats.rxCounter, stats.timestamp), sent.next(stats.txCounter, stats.timestamp),
                  replays};
  };
  const auto link = [=] {
    zes_pci_state_t state{.stype = ZES_STRUCTURE_TYPE_PCI_STATE};
    ZE_CALL(zesDevicePciGetState, handle, &state);
    return Values{positive(state.speed.gen), positive(state.speed.width), nameAt(kLinkStatus, state.status, "state")};
  };
  return {{.name = "PCIe",
           .constants = {{"maxBandwidth", positive(static_cast<double>(pci.maxSpeed.maxBandwidth))}},
           .readers = {{{"received", "sent", "replays"}, traffic},
                       {{"linkGeneration", "linkWidth", "status"}, link, kSeldom}}}};
}

Sensors healthSensors(const Device& device) {
  const auto read = [handle = device.handle(), gpu = device.kernelGpu()] {
    // Under xe, Sysman knows of a wedge only if it was listening for events when that happened.
    const auto health = gpu ? gpu->health() : kernel::Health::working;
    if (health != kernel::Health::working) return Values{missing(health == kernel::Health::wedged ? "wedged" : "gone")};
    // A wedged device answers SUCCESS, and the driver only ORs its flags in.
    zes_device_state_t state{.stype = ZES_STRUCTURE_TYPE_DEVICE_STATE};
    ZE_CALL(zesDeviceGetState, handle, &state);
    return Values{state.reset & ZES_RESET_REASON_FLAG_WEDGED ? missing("wedged") : Json("good")};
  };
  return {{.readers = {{{"health"}, read}}}};
}

// `room` is kept from call to call: each one scans every process, so one that only counts is worth saving.
std::vector<zes_process_state_t> processesOf(zes_device_handle_t handle, uint32_t& room) {
  constexpr int kTries = 8;
  for (int tried = 1;; tried++) {
    uint32_t count = room;
    std::vector<zes_process_state_t> processes(room, {.stype = ZES_STRUCTURE_TYPE_PROCESS_STATE});
    const auto result = ZE_TRY(zesDeviceProcessesGetState, handle, &count, processes.data());
    // When the list has outgrown the array, the count comes back raised beyond it.
    if (result == ZE_RESULT_ERROR_INVALID_SIZE && tried < kTries) {
      room = 2 * std::max(count, room);
      continue;
    }
    ze::check("zesDeviceProcessesGetState", result);
    processes.resize(std::min(count, room));
    return processes;
  }
}

Json describe(const zes_process_state_t& process) {
  Values engines;
  for (size_t bit = 0; bit < std::size(kEngineKinds); bit++) {
    if (process.engines >> bit & 1) engines.emplace_back(kEngineKinds[bit]);
  }
  return Json::object({{"pid", process.processId},
                       {"memoryBytes", process.memSize},
                       {"sharedBytes", process.sharedSize},
                       {"engines", Json::list(engines)}});
}

Sensors processSensors(const Device& device) {
  const auto read = [handle = device.handle(), room = 1U]() mutable {
    Values described;
    for (const auto& process : processesOf(handle, room)) described.push_back(describe(process));
    return Values{Json::list(described)};
  };
  return {{.readers = {{{"processes"}, read}}}};
}

constexpr std::pair<const char*, Sensors (*)(const Device&)> kKinds[] = {
    {"frequency", frequencySensors},
    {"power", powerSensors},
    {"temperature", temperatureSensors},
    {"engine", engineSensors},
    {"memory", memorySensors},
    {"pcie", linkSensors},
    {"fan", fanSensors},
    {"errors", errorSensors},
    {"health", healthSensors},
    {"processes", processSensors},
};

Card describe(const Device& device) {
  const auto name = textOf(device.properties().core.name);
  Card card{.uuid = device.uuid(),
            .name = name.empty() ? textOf(device.properties().modelName) : name,
            .identity = identityOf(device),
            .tileUuids = device.tileUuids()};
  for (const auto& [kind, list] : kKinds) {
    try {
      for (auto& sensor : list(device)) {
        sensor.kind = kind;
        for (auto& reader : sensor.readers)
          reader.read = [gate = device.gate(), read = reader.read] { return gate->pass(read); };
        card.sensors.push_back(std::move(sensor));
      }
    } catch (const ze::Error& error) {
      card.unlisted.emplace_back(kind, polling::causeOf(error));
    }
  }
  if (device.kernelGpu()) supplement(card, *device.kernelGpu());
  return card;
}

}  // namespace

std::vector<Card> discoverCards() {
  std::vector<Card> cards;
  for (const auto& device : Device::all()) cards.push_back(describe(device));
  return cards;
}

}  // namespace zescope::sysman
