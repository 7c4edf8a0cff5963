#pragma once

// What Linux's xe and i915 drivers tell every user about a GPU. Nothing in this folder knows Level Zero.

#include <array>
#include <cstdint>

#include "level-zero/sysman/linux/files.h"

namespace zescope::kernel {

enum class Health { working, wedged, gone };

struct Gpu {
  // Where /sys, /proc and /dev are.
  Path root;
  // Such as 0000:03:00.0.
  std::string address;
  // Its own in /sys/devices.
  Path folder;
  // Otherwise it is i915.
  bool xe;

  // Empty unless xe or i915 runs a device at that address.
  static std::optional<Gpu> at(const std::string& address, const Path& root = "/");
  static std::vector<Gpu> all(const Path& root = "/");

  // Empty if it has none.
  Path renderNode() const;

  // Asks the kernel driver itself. One that may not be asked counts as working.
  Health health() const;

  // What Intel's libraries make of its PCI ids and address.
  std::array<uint8_t, 16> uuid() const;

  // The card's files of Platform Monitoring Technology that this process may not read.
  std::vector<Path> lockedTelemetryFiles() const;
};

}  // namespace zescope::kernel
