#include "level-zero/sysman/linux/gpu.h"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <cstdio>

namespace zescope::kernel {
namespace {

// From the kernel's uapi/drm/xe_drm.h and i915_drm.h, which a machine that builds this need not have.
struct XeDeviceQuery {
  uint64_t extensions = 0;
  uint32_t query = 2;  // the configuration, of which a size of 0 asks only the size
  uint32_t size = 0;
  uint64_t data = 0;
  uint64_t reserved[2] = {};
};

struct I915ContextCreate {
  uint32_t id = 0;
  uint32_t flags = 0;
  uint64_t extensions = 0;
};

constexpr unsigned long kXeDeviceQuery = _IOWR('d', 0x40, XeDeviceQuery);
constexpr unsigned long kI915ContextCreate = _IOWR('d', 0x6d, I915ContextCreate);

Path resolved(const Path& path) {
  std::error_code ignored;
  return std::filesystem::canonical(path, ignored);
}

}  // namespace

std::optional<Gpu> Gpu::at(const std::string& address, const Path& root) {
  const auto folder = resolved(root / "sys/bus/pci/devices" / address);
  if (folder.empty()) return std::nullopt;
  const auto driver = linkTarget(folder / "driver").filename();
  if (driver != "xe" && driver != "i915") return std::nullopt;
  return Gpu{root, address, folder, driver == "xe"};
}

std::vector<Gpu> Gpu::all(const Path& root) {
  std::vector<Gpu> found;
  for (const auto& device : entriesOf(root / "sys/bus/pci/devices")) {
    if (auto gpu = at(device.filename(), root)) found.push_back(*gpu);
  }
  return found;
}

Path Gpu::renderNode() const {
  const auto nodes = entriesOf(folder / "drm", "renderD");
  return nodes.empty() ? Path() : root / "dev/dri" / nodes[0].filename();
}

Health Gpu::health() const {
  if (!at(address, root)) return Health::gone;
  const OpenFile node(renderNode(), O_RDWR);
  if (node.descriptor < 0) return errno == ENODEV || errno == ENXIO ? Health::gone : Health::working;
  // A wedged xe cancels every call. A wedged i915 refuses new contexts; one that is made ends with the file.
  XeDeviceQuery query;
  I915ContextCreate context;
  const int result =
      xe ? ioctl(node.descriptor, kXeDeviceQuery, &query) : ioctl(node.descriptor, kI915ContextCreate, &context);
  if (result == 0) return Health::working;
  if (errno == (xe ? ECANCELED : EIO)) return Health::wedged;
  return errno == ENODEV ? Health::gone : Health::working;
}

std::array<uint8_t, 16> Gpu::uuid() const {
  unsigned domain = 0;
  std::array<uint8_t, 16> id{};
  std::sscanf(address.c_str(), "%x:%hhx:%hhx.%hhx", &domain, &id[8], &id[9], &id[10]);
  const auto field = [&](const char* name) { return static_cast<unsigned>(readNumber(folder / name)); };
  size_t at = 0;
  for (const auto word : {field("vendor"), field("device"), field("revision"), domain}) {
    id[at++] = static_cast<uint8_t>(word);
    id[at++] = static_cast<uint8_t>(word >> 8);
  }
  return id;
}

std::vector<Path> Gpu::lockedTelemetryFiles() const {
  // They belong to the GPU itself, or to another function behind the switch on its card.
  const auto upstream = folder.parent_path().parent_path();
  const auto card = (isReadable(upstream / "max_link_speed") ? upstream : folder).string() + "/";
  std::vector<Path> locked;
  for (const auto& region : entriesOf(root / "sys/class/intel_pmt", "telem")) {
    const auto file = region / "telem";
    if (resolved(region).native().starts_with(card) && !isReadable(file) && errno == EACCES) locked.push_back(file);
  }
  return locked;
}

}  // namespace zescope::kernel
