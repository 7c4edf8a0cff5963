#pragma once

#include <map>

#include "simulator/compute/cpu.h"
#include "simulator/compute/memory.h"
#include "simulator/compute/queue.h"

namespace zescope::sim {

struct Module : Object {
  explicit Module(int card) : Object(Kind::kModule, card) {}

  std::vector<KernelInfo> kernels;
  std::map<uint32_t, std::shared_ptr<CpuProgram>> programsByWidth;
};

uint32_t simdWidthOf(const KernelInfo& kernel);

// What a launch that brings its own arguments does first: one pointer for each, to its value or its __local size.
void setAll(ze_kernel_handle_t kernel, Sizes groupSize, void* const* arguments);

// A launch with the kernel's arguments and group size as they are now.
Work prepareLaunch(ze_kernel_handle_t kernel, const Device& device, Sizes groupCount);

}  // namespace zescope::sim
