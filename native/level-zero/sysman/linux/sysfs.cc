#include "level-zero/sysman/linux/sysfs.h"

#include <algorithm>
#include <map>

namespace zescope::kernel {
namespace {

using namespace polling;

constexpr double kMillidegrees = 1000;

// By hwmon's label. i915's one thermometer has none, and is the package's. Single memory channels are left out.
const std::map<std::string, const char*> kThermometers = {
    {"", "GPU"}, {"pkg", "GPU"}, {"vram", "Memory"}, {"mctrl", "Memory controller"}, {"pcie", "PCIe"},
};

// By the end of the file's name. Those from soc_thermal on exist on Crescent Island only.
constexpr std::pair<const char*, Throttle> kReasons[] = {
    {"pl1", Throttle::power},
    {"pl2", Throttle::burstPower},
    {"pl4", Throttle::current},
    {"thermal", Throttle::thermal},
    {"prochot", Throttle::hotSignal},
    {"ratl", Throttle::averageThermal},
    {"vr_thermalert", Throttle::regulatorThermal},
    {"vr_tdc", Throttle::regulatorCurrent},
    {"soc_thermal", Throttle::thermal},
    {"soc_avg_thermal", Throttle::averageThermal},
    {"mem_thermal", Throttle::memoryThermal},
    {"vr_thermal", Throttle::regulatorThermal},
    {"iccmax", Throttle::current},
    {"fastvmode", Throttle::regulatorCurrent},
    {"psys_pl1", Throttle::power},
    {"psys_pl2", Throttle::burstPower},
    {"psys_crit", Throttle::powerSupply},
    {"p0_freq", Throttle::hardwareRange},
};

// The channels of one type, such as …/hwmon2/temp3, to which a suffix is added.
std::vector<std::string> hwmonChannels(const Gpu& gpu, const char* type) {
  constexpr std::string_view kInput = "_input";
  std::vector<std::string> channels;
  for (const auto& device : entriesOf(gpu.folder / "hwmon")) {
    // i915 adds devices for its tiles, which hold only energy.
    if (readText(device / "name") != (gpu.xe ? "xe" : "i915")) continue;
    for (const std::string file : entriesOf(device, type)) {
      if (file.ends_with(kInput)) channels.push_back(file.substr(0, file.size() - kInput.size()));
    }
  }
  return channels;
}

Reader hwmonReader(const char* field, const std::string& channel, double divisor) {
  return {
      .fields = {field}, .read = [=] { return Values{readNumber(channel + "_input") / divisor}; }, .source = "hwmon"};
}

// xe numbers its GTs across tiles, each tile's media GT after its main one. i915 has tiles or a media GT, never both.
Path gtFolder(const Gpu& gpu, uint32_t tile, bool media) {
  const auto cards = entriesOf(gpu.folder / "drm", "card");
  if (!gpu.xe) return cards.empty() ? Path() : cards[0] / "gt" / ("gt" + std::to_string(tile + media));
  const auto gts = entriesOf(gpu.folder / ("tile" + std::to_string(tile)), "gt");
  return media < gts.size() ? gts[media] : Path();
}

std::optional<Link> linkOf(const Path& port, const std::string& which) {
  constexpr double kGigatransfers[] = {2.5, 5, 8, 16, 32, 64};
  constexpr double kPayloadShare[] = {8. / 10, 8. / 10, 128. / 130, 128. / 130, 128. / 130, 242. / 256};
  // Such as "16.0 GT/s PCIe", or "Unknown".
  const auto number = [&](const char* name) { return std::atof(readText(port / (which + name)).value_or("").c_str()); };
  const auto speed = std::ranges::find(kGigatransfers, number("_link_speed"));
  const auto width = static_cast<int>(number("_link_width"));
  if (speed == std::end(kGigatransfers) || width < 1 || width > 32) return std::nullopt;
  const auto place = static_cast<int>(speed - kGigatransfers);
  return Link{place + 1, width, *speed * 1e9 / 8 * kPayloadShare[place] * width};
}

// An Arc card has a switch of its own. The GPU's link to that always reads Gen 1 x1, and the real one is the switch's.
Path portOf(const Gpu& gpu) {
  const auto own = linkOf(gpu.folder, "max");
  return own && own->generation == 1 && own->width == 1 ? gpu.folder.parent_path().parent_path() : gpu.folder;
}

}  // namespace

std::vector<Sensor> hwmonThermometers(const Gpu& gpu) {
  std::vector<Sensor> sensors;
  for (const auto& channel : hwmonChannels(gpu, "temp")) {
    const auto name = kThermometers.find(readText(channel + "_label").value_or(""));
    if (name == kThermometers.end()) continue;
    const auto limit = std::atof(readText(channel + "_max").value_or("").c_str());
    sensors.push_back({.kind = "temperature",
                       .name = name->second,
                       .constants = {{"maxTemperature", positive(limit, kMillidegrees)}},
                       .readers = {hwmonReader("temperature", channel, kMillidegrees)}});
  }
  return sensors;
}

std::vector<Sensor> hwmonFans(const Gpu& gpu) {
  std::vector<Sensor> sensors;
  for (const auto& channel : hwmonChannels(gpu, "fan")) {
    sensors.push_back({.kind = "fan", .name = "Fan", .readers = {hwmonReader("fanSpeed", channel, 1)}});
  }
  return sensors;
}

std::optional<Reader> throttleReader(const Gpu& gpu, uint32_t tile, bool media) {
  const auto gt = gtFolder(gpu, tile, media);
  const std::string prefix = gt / (gpu.xe ? "freq0/throttle/reason_" : "throttle_reason_");
  const auto status = gt / (gpu.xe ? "freq0/throttle/status" : "throttle_reason_status");
  if (gt.empty() || !isReadable(status)) return std::nullopt;
  std::vector<std::pair<Path, Throttle>> files;
  for (const auto& [name, meaning] : kReasons) {
    if (isReadable(prefix + name)) files.emplace_back(prefix + name, meaning);
  }
  const auto read = [=] {
    uint32_t bits = 0;
    if (readNumber(status) == 0) return Values{bits};
    for (const auto& [file, meaning] : files) {
      if (readNumber(file) != 0) bits |= 1U << static_cast<int>(meaning);
    }
    return Values{bits};
  };
  return Reader{.fields = {"throttleReasons"}, .read = read, .source = "sysfs"};
}

std::optional<Link> fastestLink(const Gpu& gpu) {
  return linkOf(portOf(gpu), "max");
}

std::optional<Link> presentLink(const Gpu& gpu) {
  return linkOf(portOf(gpu), "current");
}

}  // namespace zescope::kernel
