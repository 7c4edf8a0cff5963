#include "files.h"

#include <linux/capability.h>
#include <unistd.h>

#include <cstring>
#include <ctime>

#include "machine.h"

namespace stand_in {

namespace {

constexpr std::string_view kComputedMark = "computed", kFdinfoStart = "pos:", kIntelVendorId = "\x86\x80";

double joules(const std::string& domain) {
  const double used = planted(domain + "-watts") * secondsSincePlanted("energy-joules");
  return planted("energy-joules") + used - planted("energy-step-back-joules");
}

/** The registers of a region of Intel's Platform Monitoring Technology, at Battlemage's offsets. */
class Region {
 public:
  template <typename Word>
  void set(size_t offset, double value) {
    const auto word = static_cast<Word>(static_cast<uint64_t>(value));
    memcpy(bytes.data() + offset, &word, sizeof word);
  }

  std::string bytes = std::string(4096, '\0');
};

std::string powerUnitRegion() {
  Region region;
  constexpr uint32_t kCrystal38MHz = 2;
  region.set<uint32_t>(4, kCrystal38MHz);
  region.set<uint64_t>(1024, nowNs(CLOCK_MONOTONIC_RAW) * 38.4e-3);
  // The memory's bandwidth, in units of 100 Mbit/s.
  region.set<uint16_t>(58, 36480);
  // These have 18 whole bits and 14 of fraction, so they wrap at 262,144 J. hwmon's never do.
  const std::pair<size_t, const char*> energies[] = {{48, "package"}, {52, "card"}, {1628, "gpu"}, {1640, "memory"}};
  for (const auto& [offset, domain] : energies) region.set<uint32_t>(offset, joules(domain) * (1 << 14));
  return region.bytes;
}

std::string managementRegion() {
  Region region;
  region.set<uint32_t>(164, planted("gpu-celsius"));
  region.set<uint32_t>(168, planted("memory-celsius"));
  region.set<uint32_t>(244, planted("regulator-celsius"));
  constexpr uint32_t kSixChannels = 0x3f;
  region.set<uint32_t>(3688, kSixChannels);
  const double seconds = nowNs(CLOCK_MONOTONIC_RAW) / 1e9;
  region.set<uint64_t>(280, seconds * planted("pcie-received-bytes-per-second"));
  region.set<uint64_t>(288, seconds * planted("pcie-sent-bytes-per-second"));
  region.set<uint64_t>(384, seconds * planted("memory-read-bytes-per-second") / 64);
  region.set<uint64_t>(400, seconds * planted("memory-written-bytes-per-second") / 64);
  return region.bytes;
}

std::string microjoules(const std::string& domain) {
  // xe gives 0 when it cannot read the register, and the true count at the next read.
  return std::to_string(hasFault("energy-reads-zero") ? 0 : static_cast<uint64_t>(joules(domain) * 1e6)) + "\n";
}

std::string folderOf(const std::string& path) {
  return path.substr(0, path.rfind('/'));
}

}  // namespace

bool mayBeComputed(std::string_view start) {
  return start.starts_with(kComputedMark) || start.starts_with(kFdinfoStart) || start.starts_with(kIntelVendorId);
}

std::optional<std::string> computedContents(const std::string& path) {
  if (path.starts_with("/proc/") && folderOf(path).ends_with("/fdinfo"))
    return readFile(path) + clientUsage(folderOf(folderOf(path)), path.substr(path.rfind('/') + 1));
  if (!path.starts_with("/sys/")) return std::nullopt;
  if (path.ends_with("/energy1_input")) return microjoules("card");
  if (path.ends_with("/energy2_input")) return microjoules("package");
  if (path.ends_with("/telem1/telem")) return powerUnitRegion();
  if (path.ends_with("/telem2/telem")) return managementRegion();
  // The rest of a PCI device's configuration space, with the link's speed, is for administrators.
  if (path.ends_with("/config") && !capable(CAP_SYS_ADMIN)) return readFile(path).substr(0, 64);
  return std::nullopt;
}

int checkWrite(const std::string& path, std::string_view text) {
  if (!path.ends_with("_freq") && !path.ends_with("_freq_mhz")) return 0;
  const auto limit = [&](const char* xe, const char* i915) {
    return atol(readFile(folderOf(path) + "/" + (isXe() ? xe : i915)).c_str());
  };
  const long mhz = atol(std::string(text).c_str());
  return mhz < limit("rpn_freq", "rps_RPn_freq_mhz") || mhz > limit("rp0_freq", "rps_RP0_freq_mhz") ? EINVAL : 0;
}

double busyShare(unsigned engineClass) {
  constexpr const char* kClasses[] = {"render", "copy", "decode", "enhance", "compute"};
  return engineClass < std::size(kClasses) ? planted(std::string(kClasses[engineClass]) + "-busy") : 0;
}

bool isXe() {
  static const bool answer = !hasFault("i915");
  return answer;
}

}  // namespace stand_in
