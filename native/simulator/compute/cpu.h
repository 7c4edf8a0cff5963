#pragma once

// Executes SPIR-V on the CPU, through PoCL or Intel's CPU runtime.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "simulator/compute/spirv.h"

struct _cl_program;

namespace zescope::sim {

struct Runtime;
using Sizes = std::array<uint32_t, 3>;

// These two are in OpenCL's numbers.
struct CpuImage {
  size_t bytes() const { return pixelBytes * sizes[0] * sizes[1] * sizes[2]; }

  uint32_t type, order, channelType;
  size_t pixelBytes;
  std::array<size_t, 3> sizes;
};

struct CpuSampler {
  bool normalized;
  uint32_t addressing, filter;
};

struct CpuArgument {
  Parameter::Kind kind;
  // The value, the memory or the pixels. Null for local memory and for a null pointer.
  void* data;
  size_t size;
  const CpuImage* image = nullptr;
  const CpuSampler* sampler = nullptr;
};

class CpuProgram {
 public:
  // Throws with the reason.
  CpuProgram(std::span<const uint8_t> spirv, uint32_t width);
  ~CpuProgram();
  CpuProgram(const CpuProgram&) = delete;

  // Gives how long it ran, without the compiling that a first launch sets off.
  uint64_t run(const std::string& kernel, std::span<const CpuArgument> arguments, Sizes groupCount, Sizes groupSize,
               Sizes globalOffset) const;

 private:
  const Runtime* runtime_;
  _cl_program* program_;
};

}  // namespace zescope::sim
