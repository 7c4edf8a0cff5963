#pragma once

#include <string>

namespace zescope::mix {

// Thrown when a kernel cannot be modelled. server/kernels/mix/refusals.ts words each kind for the user.
struct Refusal {
  const char* kind;
  std::string detail;
  // In the main file, or 0.
  unsigned line = 0;
};

}  // namespace zescope::mix
