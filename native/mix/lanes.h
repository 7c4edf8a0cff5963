#pragma once

#include <bit>
#include <cstdint>

namespace zescope::mix {

// What a register holds for one lane: the bits of a scalar, with zeros above them.
using Word = uint64_t;
using Mask = uint64_t;

inline constexpr unsigned kMaxLanes = 64;

// For a count from 1 to 64.
constexpr uint64_t lowBits(unsigned count) {
  return ~uint64_t{0} >> (64 - count);
}

template <typename Visit>
[[gnu::always_inline]] inline void forEachLane(Mask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

}  // namespace zescope::mix
