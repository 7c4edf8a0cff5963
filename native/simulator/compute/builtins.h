#pragma once

#include <cstdint>
#include <string>

namespace zescope::sim {

// C source for a SPIR target, with what kernels call and PoCL lacks: Intel's intrinsics, the ids of sub-groups of
// `width`, and work-group collectives.
std::string builtinsFor(uint32_t width);

}  // namespace zescope::sim
