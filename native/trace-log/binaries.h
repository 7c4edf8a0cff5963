#pragma once

// The machine code of a program's kernels, which zescope keeps in the recording.

#include <string>
#include <string_view>
#include <unordered_map>

#include "trace-log/log.h"

namespace zescope::tracer {

// Saves a module's binary beside the log, and gives its id, which its contents decide. Gives an empty id for what is
// neither ELF nor SPIR-V, or cannot be saved.
std::string keepBinary(Log& log, std::string_view binary);

// The registers of each kernel of a zebin, by its mangled name. No call of the drivers' tells them.
std::unordered_map<std::string, uint64_t> registersIn(std::string_view binary);

}  // namespace zescope::tracer
