// Floating-point numbers of 16, 32 and 64 bits, as registers hold them.
#pragma once

#include <algorithm>
#include <cmath>

#include "mix/lanes.h"

namespace zescope::mix {

// In the order of OpenCL's suffixes _rte, _rtz, _rtp and _rtn.
enum Rounding : Word { kNearest, kTowardZero, kUp, kDown };

inline double halfValue(Word half) {
  const int exponent = (half >> 10) & 31;
  const Word fraction = half & 1023;
  const double size = exponent == 0    ? static_cast<double>(fraction) * 0x1p-24
                      : exponent == 31 ? (fraction ? NAN : INFINITY)
                                       : std::bit_cast<double>(Word(exponent + 1008) << 52 | fraction << 42);
  return half & 0x8000 ? -size : size;
}

inline Word nearestHalf(double value) {
  const Word sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::fabs(value);
  if (std::isnan(value)) return 0x7e00;
  if (size >= 65520) return sign | 0x7c00;
  if (size < 0x1p-14) return sign | static_cast<Word>(std::nearbyint(size * 0x1p24));
  // Ties go to even, and a carry out of the fraction raises the exponent.
  const Word bits = std::bit_cast<Word>(size) - (Word{1008} << 52);
  return sign | (bits + lowBits(41) + ((bits >> 42) & 1)) >> 42;
}

template <unsigned kBits>
auto valueOf(Word word) {
  if constexpr (kBits == 16) return halfValue(word);
  if constexpr (kBits == 32) return std::bit_cast<float>(static_cast<uint32_t>(word));
  if constexpr (kBits == 64) return std::bit_cast<double>(word);
}

template <unsigned kBits>
Word wordOf(auto value) {
  if constexpr (kBits == 16) return nearestHalf(value);
  if constexpr (kBits == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  if constexpr (kBits == 64) return std::bit_cast<Word>(static_cast<double>(value));
}

template <unsigned kBits>
Word narrow(double value, Word rounding) {
  const Word nearest = wordOf<kBits>(value);
  const double error = std::fabs(valueOf<kBits>(nearest)) - std::fabs(value);
  if (rounding == kNearest || !(error < 0 || error > 0)) return nearest;
  // Neighbouring magnitudes have neighbouring bits.
  const bool outwards = rounding == (value > 0 ? kUp : kDown);
  return outwards ? nearest + (error < 0) : nearest - (error > 0);
}

}  // namespace zescope::mix
