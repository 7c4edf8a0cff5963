#include "level-zero/sysman/linux/clients.h"

#include <fcntl.h>
#include <unistd.h>

#include <sstream>

namespace zescope::kernel {
namespace {

using polling::EngineClass;

// xe's name, and i915's.
constexpr std::tuple<EngineClass, const char*, const char*> kClasses[] = {
    {EngineClass::compute, "ccs", "compute"},
    {EngineClass::render, "rcs", "render"},
    {EngineClass::copy, "bcs", "copy"},
    {EngineClass::codec, "vcs", "video"},
    {EngineClass::enhancement, "vecs", "video-enhance"},
};

// Searching every descriptor of every process is slow, and most programs open the GPU as they start.
constexpr uint64_t kYoungNs = 5'000'000'000;
constexpr uint64_t kFullSearchNs = 2'000'000'000;

std::vector<Path> gpuFilesOf(const Path& process) {
  std::vector<Path> files;
  for (const auto& link : entriesOf(process / "fd")) {
    if (linkTarget(link).native().starts_with("/dev/dri/")) files.push_back(process / "fdinfo" / link.filename());
  }
  return files;
}

}  // namespace

std::optional<Client> parseClient(const std::string& fdinfo, const std::string& address, uint64_t nowNs) {
  std::map<std::string, std::string> values;
  std::istringstream lines(fdinfo);
  for (std::string line; std::getline(lines, line);) {
    const auto colon = line.find(':');
    if (colon != std::string::npos) std::istringstream(line.substr(colon + 1)) >> values[line.substr(0, colon)];
  }
  if (values["drm-pdev"] != address) return std::nullopt;
  const auto number = [&](const std::string& key) -> std::optional<uint64_t> {
    if (!values.contains("drm-" + key)) return std::nullopt;
    return std::strtoull(values["drm-" + key].c_str(), nullptr, 10);
  };
  Client client{values["drm-client-id"]};
  const bool xe = values["drm-driver"] == "xe";
  for (const auto& [engineClass, xeName, i915Name] : kClasses) {
    const std::string name = xe ? xeName : i915Name;
    const auto busy = number((xe ? "cycles-" : "engine-") + name);
    const auto clock = xe ? number("total-cycles-" + name) : nowNs;
    const auto engines = static_cast<uint32_t>(number("engine-capacity-" + name).value_or(1));
    if (busy && clock && engines > 0) client.counters[engineClass] = {*busy, *clock, engines};
  }
  return client;
}

std::map<EngineClass, uint32_t> accountedEngines(const Gpu& gpu) {
  const OpenFile node(gpu.renderNode(), O_RDWR);
  const auto file = gpu.root / "proc" / std::to_string(getpid()) / "fdinfo" / std::to_string(node.descriptor);
  const auto own = parseClient(readText(file).value_or(""), gpu.address, 0).value_or(Client());
  std::map<EngineClass, uint32_t> counts;
  for (const auto& [engineClass, counter] : own.counters) counts[engineClass] = counter.engines;
  return counts;
}

void ClientUse::findFiles(uint64_t nowNs) {
  const bool first = !searchedAllNs_;
  const bool all = first || nowNs - *searchedAllNs_ >= kFullSearchNs;
  if (all) searchedAllNs_ = nowNs;
  std::map<Path, Process> present;
  for (const auto& folder : entriesOf(gpu_.root / "proc")) {
    if (!std::isdigit(folder.filename().native()[0])) continue;
    auto process = processes_.try_emplace(folder, Process{first ? 0 : nowNs}).first->second;
    if (all || nowNs - process.foundNs < kYoungNs) process.files = gpuFilesOf(folder);
    present.emplace(folder, std::move(process));
  }
  processes_ = std::move(present);
}

std::optional<polling::BusyEngines> ClientUse::next(uint64_t nowNs) {
  const auto started = std::chrono::steady_clock::now();
  findFiles(nowNs);
  std::map<std::string, Client> clients;
  for (const auto& [folder, process] : processes_) {
    for (const auto& file : process.files) {
      const auto text = readText(file).value_or("");
      const std::chrono::nanoseconds searching = std::chrono::steady_clock::now() - started;
      if (auto client = parseClient(text, gpu_.address, nowNs + searching.count())) clients[client->id] = *client;
    }
  }
  const auto earlier = std::exchange(clients_, std::move(clients));
  if (!earlier) return std::nullopt;

  polling::BusyEngines busy;
  for (auto& [id, client] : *clients_) {
    if (!earlier->contains(id)) continue;
    for (const auto& [engineClass, before] : earlier->at(id).counters) {
      // A count may fall for a while, and then catches up.
      auto& now = client.counters.try_emplace(engineClass, before).first->second;
      now.busy = std::max(now.busy, before.busy);
      if (now.clock <= before.clock) continue;
      busy[engineClass] += static_cast<double>(now.busy - before.busy) / static_cast<double>(now.clock - before.clock);
    }
  }
  return busy;
}

}  // namespace zescope::kernel
