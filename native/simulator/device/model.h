#pragma once

#include <cstdint>
#include <string_view>

namespace zescope::sim {

enum class Family { kArc, kBattlemage, kMax, kIntegrated };

// A kind of machine. Sizes, rates and power are those of one tile.
struct Model {
  const char* id;
  const char* name;
  Family family;
  int cards;
  int tiles;
  uint16_t deviceId;
  // Architecture, release and revision, in 10, 8 and 14 bits.
  uint32_t ipVersion;
  uint32_t slices;
  uint32_t coresPerSlice;
  uint32_t eusPerCore;
  uint32_t threadsPerEu;
  uint32_t euWidth;
  uint64_t ticksPerSecond;
  double minMhz;
  double efficientMhz;
  double maxMhz;
  double stepMhz;
  double idleWatts;
  double limitWatts;
  uint64_t memoryBytes;
  double memoryBytesPerNs;

  uint32_t eus() const { return slices * coresPerSlice * eusPerCore; }
  // The designs with 16 lanes also have doubles, and twice the local memory.
  bool hasWideEus() const { return euWidth == 16; }
  bool hasImages() const { return family != Family::kMax; }
  bool integrated() const { return family == Family::kIntegrated; }
};

// Throws when there is no such model.
const Model& findModel(std::string_view id);

}  // namespace zescope::sim
