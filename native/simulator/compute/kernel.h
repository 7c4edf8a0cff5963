#pragma once

#include <map>

#include "simulator/compute/cpu.h"
#include "simulator/compute/image.h"
#include "simulator/compute/memory.h"
#include "simulator/compute/queue.h"

namespace zescope::sim {

struct Module : Object {
  explicit Module(int card) : Object(Kind::kModule, card) {}

  std::vector<uint8_t> spirv;
  std::vector<KernelInfo> kernels;
  std::map<uint32_t, std::shared_ptr<CpuProgram>> programsByWidth;
};

uint32_t simdWidthOf(const KernelInfo& kernel);

// What a launch that brings its own arguments does first: one pointer for each, to its value or its __local size.
void setAll(ze_kernel_handle_t kernel, Sizes groupSize, void* const* arguments);

struct Argument {
  std::string value;
  Region memory;
  size_t localBytes = 0;
  std::shared_ptr<Image> image;
  std::shared_ptr<Sampler> sampler;
};

// A kernel with its arguments and sizes. A kernel's handle holds one, and a command takes a copy of it.
struct KernelLaunch {
  void setArgument(uint32_t index, size_t size, const void* value);
  void setGroupSize(Sizes sizes);
  size_t localBytes() const;
  // Rejects a launch that cannot run.
  void validate() const;
  Span run(const Device& device) const;

  std::shared_ptr<const KernelInfo> info;
  uint32_t width;
  std::shared_ptr<CpuProgram> program;
  std::vector<std::optional<Argument>> arguments;
  Sizes groupSize = {1, 1, 1};
  Sizes groupCount{};
  Sizes globalOffset{};
};

// With the kernel's arguments and group size as they are now.
KernelLaunch launchOf(ze_kernel_handle_t kernel, const Device& device);

inline Sizes sizesOf(const ze_group_count_t& groups) {
  return {groups.groupCountX, groups.groupCountY, groups.groupCountZ};
}

}  // namespace zescope::sim
