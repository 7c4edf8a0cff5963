#pragma once

#include <string_view>

#include "mix/lanes.h"

namespace zescope::mix {

// Computes `out` from up to three registers, in the active lanes. `bits` is the width of the operands.
using Arithmetic = void (*)(Word* out, const Word* a, const Word* b, const Word* c, Mask active, unsigned bits);

// Null if there is none of that name.
Arithmetic findArithmetic(std::string_view name, unsigned bits);

inline Word applyOnce(Arithmetic arithmetic, unsigned bits, Word a, Word b, Word c = 0) {
  Word out = 0;
  arithmetic(&out, &a, &b, &c, 1, bits);
  return out;
}

}  // namespace zescope::mix
