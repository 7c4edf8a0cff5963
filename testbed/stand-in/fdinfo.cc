// DRM's usage statistics, in the keys of the kernel's drm-usage-stats.rst. Only a process named gpu-client uses the
// GPU.
#include <ctime>

#include "files.h"
#include "machine.h"

namespace stand_in {

namespace {

std::string line(const std::string& key, const std::string& value) {
  return "drm-" + key + ":\t" + value + "\n";
}

std::string memoryLines(const std::string& region, uint64_t bytes) {
  const std::string amount = bytes ? std::to_string(bytes / kMiB) + " MiB" : "0";
  return line("total-" + region, amount) + line("shared-" + region, "0") + line("active-" + region, "0") +
         line("resident-" + region, amount) + line("purgeable-" + region, "0");
}

std::string xeLines(bool isBusy, uint64_t bytes) {
  std::string text = memoryLines("system", 0) + memoryLines("gtt", 0) + memoryLines("vram0", bytes);
  constexpr struct {
    const char* name;
    unsigned engineClass, engines;
  } kClasses[] = {{"rcs", 0, 1}, {"vcs", 2, 2}, {"vecs", 3, 2}, {"bcs", 1, 1}, {"ccs", 4, 1}};
  const uint64_t now = ticks();
  for (const auto& [name, engineClass, engines] : kClasses) {
    const uint64_t cycles = isBusy ? now * busyShare(engineClass) * engines : 0;
    text += line(std::string("cycles-") + name, std::to_string(cycles));
    text += line(std::string("total-cycles-") + name, std::to_string(now));
    if (engines > 1) text += line(std::string("engine-capacity-") + name, std::to_string(engines));
  }
  return text;
}

std::string i915Lines(bool isBusy, uint64_t bytes) {
  std::string text = memoryLines("system0", bytes);
  unsigned engineClass = 0;
  for (const char* name : {"engine-render", "engine-copy", "engine-video"}) {
    const uint64_t busyNs = nowNs(CLOCK_MONOTONIC_RAW) * busyShare(engineClass++);
    text += line(name, std::to_string(isBusy ? busyNs : 0) + " ns");
  }
  return text;
}

}  // namespace

std::string clientUsage(const std::string& process, const std::string& fd) {
  if (!isGpuNode(linkTarget(process + "/fd/" + fd))) return "";
  const bool isBusy = readFile(process + "/comm") == "gpu-client\n";
  const uint64_t bytes = isBusy ? planted("client-memory-bytes") : 0;
  // Descriptors of one open file share their id. Here each process has opened the node once.
  const std::string id = process.substr(process.rfind('/') + 1);
  return line("driver", isXe() ? "xe" : "i915") + line("client-id", id) +
         line("pdev", isXe() ? "0000:03:00.0" : "0000:00:02.0") + (isXe() ? xeLines : i915Lines)(isBusy, bytes);
}

}  // namespace stand_in
