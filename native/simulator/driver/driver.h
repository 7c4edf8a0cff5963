#pragma once

#include <vector>

#include "simulator/driver/objects.h"

namespace zescope::sim {

struct DeviceMetrics;

// A card, or one tile of it.
struct Device : Object {
  Device(int card, int tile) : Object(Kind::kPermanent, card), tile(tile) {}

  // The tiles that its work runs on.
  std::vector<int> tileIndices() const;

  const int tile;
  // Null where the hierarchy hides the tree.
  Device* root = nullptr;
  std::vector<std::shared_ptr<Device>> subDevices;
  std::shared_ptr<DeviceMetrics> metrics;
};

struct Driver : Object {
  std::vector<std::shared_ptr<Device>> devices;
};

struct Context : Object {
  Context() : Object(Kind::kContext) {}
};

// What the first initialisation found. The environment is not read again.
struct Session {
  ze_result_t result = ZE_RESULT_ERROR_UNINITIALIZED;
  bool metrics = false;
  bool legacySysman = false;
  // Known as soon as the loader has asked for its tables.
  bool loaderHasSysmanInit = false;
  std::vector<std::shared_ptr<Driver>> drivers;
};

Session& session();

// Why this process cannot use the GPU at all, or SUCCESS. From the first call on it notices device resets.
ze_result_t openGpu();

bool isLost(int card);

inline void requirePresent(int card) {
  failIf(isLost(card), ZE_RESULT_ERROR_DEVICE_LOST);
}

ze_device_uuid_t uuidOf(int card, int tile);
uint32_t pciBusOf(int card);
uint32_t pciDevice();
void describe(const Device& device, ze_device_properties_t& properties);
uint32_t deviceTimestampBits();
uint32_t kernelTimestampBits();

// The queue groups are one that computes and one that only copies.
constexpr uint32_t kComputeOrdinal = 0;
constexpr uint32_t kOrdinals = 2;
constexpr uint64_t kMaxAllocationBytes = (4ULL << 30) - 8192;
constexpr uint32_t kMaxImageSize = 16384;
constexpr uint32_t kMax3dImageSize = 2048;

inline uint32_t maxGroupSize() {
  return model().integrated() ? 512 : 1024;
}

inline uint32_t maxLocalBytes() {
  return model().hasWideEus() ? 128 << 10 : 64 << 10;
}

}  // namespace zescope::sim
