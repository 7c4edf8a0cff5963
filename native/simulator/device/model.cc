#include "simulator/device/model.h"

#include <stdexcept>
#include <string>

namespace zescope::sim {
namespace {

constexpr uint64_t kGiB = 1ULL << 30;

constexpr uint32_t ip(uint32_t architecture, uint32_t release, uint32_t revision) {
  return architecture << 22 | release << 14 | revision;
}

constexpr Model kModels[] = {
    {.id = "arc",
     .name = "Intel(R) Arc(TM) A770 Graphics (simulated)",
     .family = Family::kArc,
     .cards = 1,
     .tiles = 1,
     .deviceId = 0x56a0,
     .ipVersion = ip(12, 55, 8),
     .slices = 8,
     .coresPerSlice = 4,
     .eusPerCore = 16,
     .threadsPerEu = 8,
     .euWidth = 8,
     .ticksPerSecond = 19'200'000,
     .minMhz = 300,
     .efficientMhz = 600,
     .maxMhz = 2400,
     .stepMhz = 50,
     .idleWatts = 34,
     .limitWatts = 190,
     .memoryBytes = 16 * kGiB,
     .memoryBytesPerNs = 560},
    {.id = "bmg",
     .name = "Intel(R) Arc(TM) B580 Graphics (simulated)",
     .family = Family::kBattlemage,
     .cards = 1,
     .tiles = 1,
     .deviceId = 0xe20b,
     .ipVersion = ip(20, 1, 0),
     .slices = 5,
     .coresPerSlice = 4,
     .eusPerCore = 8,
     .threadsPerEu = 8,
     .euWidth = 16,
     .ticksPerSecond = 19'200'000,
     .minMhz = 400,
     .efficientMhz = 1200,
     .maxMhz = 2850,
     .stepMhz = 50.0 / 3,
     .idleWatts = 30,
     .limitWatts = 190,
     .memoryBytes = 12 * kGiB,
     .memoryBytesPerNs = 456},
    {.id = "max",
     .name = "Intel(R) Data Center GPU Max 1550 (simulated)",
     .family = Family::kMax,
     .cards = 2,
     .tiles = 2,
     .deviceId = 0x0bd5,
     .ipVersion = ip(12, 60, 7),
     .slices = 4,
     .coresPerSlice = 16,
     .eusPerCore = 8,
     .threadsPerEu = 8,
     .euWidth = 16,
     .ticksPerSecond = 12'500'000,
     .minMhz = 200,
     .efficientMhz = 900,
     .maxMhz = 1600,
     .stepMhz = 50,
     .idleWatts = 62,
     .limitWatts = 300,
     .memoryBytes = 64 * kGiB,
     .memoryBytesPerNs = 1638},
    {.id = "igpu",
     .name = "Intel(R) Iris(R) Xe Graphics (simulated)",
     .family = Family::kIntegrated,
     .cards = 1,
     .tiles = 1,
     .deviceId = 0x9a49,
     .ipVersion = ip(12, 0, 0),
     .slices = 1,
     .coresPerSlice = 6,
     .eusPerCore = 16,
     .threadsPerEu = 7,
     .euWidth = 8,
     .ticksPerSecond = 19'200'000,
     .minMhz = 100,
     .efficientMhz = 400,
     .maxMhz = 1300,
     .stepMhz = 50.0 / 3,
     .idleWatts = 0.4,
     .limitWatts = 15,
     .memoryBytes = 12 * kGiB,
     .memoryBytesPerNs = 68},
};

}  // namespace

const Model& findModel(std::string_view id) {
  for (const auto& model : kModels) {
    if (id == model.id) return model;
  }
  throw std::runtime_error("ZESCOPE_SIMULATOR_MODEL is \"" + std::string(id) + "\", not arc, bmg, max or igpu");
}

}  // namespace zescope::sim
