#pragma once

#include <string_view>

#include "mix/schedule.h"

namespace llvm {
class Instruction;
}

namespace zescope::mix {

// The built-in function that an instruction calls, without its overload's mangling. Empty if it is no call.
std::string_view builtinName(const llvm::Instruction& instruction);

// An instruction's kind and floating-point work.
Site classify(const llvm::Instruction& instruction);

}  // namespace zescope::mix
