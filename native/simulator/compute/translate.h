#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace zescope::sim {

// SPIR bitcode for a CPU, with Intel's intrinsics and the sub-group ids defined for one SIMD width. `llvmVersion`
// picks among the installed tools. Throws with their output if they fail.
std::string translate(std::span<const uint8_t> spirv, uint32_t width, const std::string& llvmVersion);

}  // namespace zescope::sim
