#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace zescope::sim {

struct Parameter {
  enum class Kind { kValue, kPointer, kLocal, kImage, kSampler } kind;
  size_t size;
};

struct KernelInfo {
  std::string name;
  std::vector<Parameter> parameters;
  uint32_t requiredGroupSize[3];
  uint32_t requiredWidth;
  uint32_t localBytes;
};

bool isSpirv(std::span<const uint8_t> bytes);

// None if the module is cut short.
std::vector<KernelInfo> kernelsOf(std::span<const uint8_t> spirv);

// The name of something in the module that most builds of PoCL lack, or null.
const char* featureBeyondPocl(std::span<const uint8_t> spirv);

// The module, in which every kernel that required no sub-group size now requires `width`.
std::vector<uint32_t> withSubGroupSize(std::span<const uint8_t> spirv, uint32_t width);

}  // namespace zescope::sim
