#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace zescope::sim {

// What PoCL loads: SPIR bitcode up to version 3, and SPIR-V from then on.
enum class Format { kSpir, kSpirv };

// The module with the built-ins of one SIMD width linked in. `llvmVersion` picks among the installed tools. Throws with
// their output if they fail.
std::string translate(std::span<const uint8_t> spirv, uint32_t width, const std::string& llvmVersion, Format format);

}  // namespace zescope::sim
