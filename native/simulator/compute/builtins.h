#pragma once

#include <cstdint>
#include <string>

namespace zescope::sim {

// C source for a SPIR target, with what kernels call and PoCL lacks: Intel's intrinsics, the ids of sub-groups of
// `width`, and work-group collectives.
std::string builtinsFor(uint32_t width);

// Intel's intrinsics alone, in OpenCL C, for a runtime that has the rest.
std::string intrinsics();

}  // namespace zescope::sim
