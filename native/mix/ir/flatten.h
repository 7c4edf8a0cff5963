#pragma once

#include <string>

namespace llvm {
class Function;
}

namespace zescope::mix {

// Inlines every call, so that each call of a helper has instructions of its own, and turns private variables into
// registers. Each instruction is left with a line of `mainFile`. Throws a Refusal for what cannot be modelled.
void flatten(llvm::Function& kernel, const std::string& mainFile);

}  // namespace zescope::mix
