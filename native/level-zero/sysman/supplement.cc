#include "level-zero/sysman/supplement.h"

#include <algorithm>
#include <memory>

#include "common/raw_clock.h"
#include "level-zero/loader.h"
#include "level-zero/sysman/linux/clients.h"
#include "level-zero/sysman/linux/sysfs.h"

namespace zescope::sysman {
namespace {

using namespace polling;

// Reads a copy, so that a counter's reader keeps its state.
bool answers(Reader reader) {
  try {
    return std::ranges::none_of(reader.read(),
                                [](const Json& value) { return value.encoded() == missing("unknown").encoded(); });
  } catch (const std::exception&) {
    return false;
  }
}

bool lists(const Card& card, std::string_view kind) {
  return std::ranges::count(card.sensors, kind, &Sensor::kind) > 0;
}

void addThermometers(Card& card, const kernel::Gpu& gpu) {
  for (auto& own : kernel::hwmonThermometers(gpu)) {
    const auto same = [&](const Sensor& sensor) { return sensor.kind == own.kind && sensor.name == own.name; };
    const auto works = [&](const Sensor& sensor) { return same(sensor) && answers(sensor.readers[0]); };
    if (std::ranges::any_of(card.sensors, works)) continue;
    const auto place = std::ranges::find_if(card.sensors, [&](auto& sensor) { return same(sensor) && !sensor.tile; });
    if (place == card.sensors.end()) {
      card.sensors.push_back(std::move(own));
    } else {
      place->readers = own.readers;
    }
  }
}

// A later reader's field replaces an earlier one's.
void addThrottleReasons(Sensor& clock, const kernel::Gpu& gpu) {
  const bool media = clock.name == "Media";
  // Sysman reads four of the reasons, and gives the GPU's for the media clock too.
  const auto reader = media || clock.name == "GPU" ? throttleReader(gpu, clock.tile.value_or(0), media) : std::nullopt;
  if (reader) clock.readers.push_back(*reader);
  if (!reader && media) clock.readers.push_back({{"throttleReasons"}, [] { return Values{missing("unknown")}; }});
}

// Sysman reads the link from the PCI configuration space, and only for root.
void addLink(Card& card, Sensor& link, const kernel::Gpu& gpu) {
  const auto fastest = kernel::fastestLink(gpu);
  if (!fastest || answers(link.readers.back())) return;
  std::ranges::find(card.identity, "pciLink", &Json::Fields::value_type::first)->second =
      describeLink(fastest->generation, fastest->width);
  link.constants.clear();
  const auto read = [=] {
    const auto now = kernel::presentLink(gpu).value_or(kernel::Link{});
    return Values{positive(now.generation), positive(now.width), fastest->bytesPerSecond};
  };
  link.readers.push_back({{"linkGeneration", "linkWidth", "maxBandwidth"}, read, kSeldom, "sysfs"});
}

// Sysman reads these from files that are root's. For energy it hides the refusal behind UNKNOWN.
void explainRefusals(Sensor& sensor, const std::string& files) {
  const bool power = sensor.kind == "power";
  if (!power && sensor.kind != "temperature" && sensor.kind != "memory" && sensor.kind != "pcie") return;
  const auto refusal = power ? ZE_RESULT_ERROR_UNKNOWN : ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS;
  for (auto& reader : sensor.readers) {
    reader.read = [=, read = reader.read] {
      try {
        return read();
      } catch (const ze::Error& error) {
        if (error.result != refusal) throw;
        throw std::runtime_error("locked:" + files);
      }
    };
  }
}

void append(Card& card, const std::vector<Sensor>& sensors) {
  card.sensors.insert(card.sensors.end(), sensors.begin(), sensors.end());
}

}  // namespace

void supplement(Card& card, const kernel::Gpu& gpu) {
  addThermometers(card, gpu);
  if (!lists(card, "fan")) append(card, kernel::hwmonFans(gpu));
  if (!lists(card, "engine")) {
    const auto use = std::make_shared<kernel::ClientUse>(gpu);
    append(card, engineGroups(
                     kernel::accountedEngines(gpu), [=] { return use->next(rawClockNs()); }, "fdinfo"));
  }
  std::string locked;
  for (const auto& file : gpu.lockedTelemetryFiles()) locked += " " + file.string();
  for (auto& sensor : card.sensors) {
    if (sensor.kind == "frequency") addThrottleReasons(sensor, gpu);
    if (sensor.kind == "pcie") addLink(card, sensor, gpu);
    if (!locked.empty()) explainRefusals(sensor, locked);
  }
}

}  // namespace zescope::sysman
