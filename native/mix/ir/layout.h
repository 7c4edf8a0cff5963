#pragma once

#include "mix/schedule.h"

namespace llvm {
class Function;
}

namespace zescope::mix {

// Orders and classifies a flattened kernel's instructions. `asWritten` says that no optimiser has moved its blocks.
Schedule layOut(llvm::Function& kernel, bool asWritten);

}  // namespace zescope::mix
