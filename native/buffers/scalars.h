#pragma once

// OpenCL C's scalars, to and from doubles.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace zescope::buffers {

struct Half {
  uint16_t bits;
};

template <typename Scalar>
double toDouble(Scalar value) {
  return static_cast<double>(value);
}

inline double toDouble(Half value) {
  const int exponent = (value.bits >> 10) & 31, fraction = value.bits & 1023;
  const double sign = value.bits & 0x8000 ? -1 : 1;
  if (exponent == 31) return fraction ? std::numeric_limits<double>::quiet_NaN() : sign * HUGE_VAL;
  return sign * (exponent ? (1024 + fraction) * 0x1p-24 * (1 << (exponent - 1)) : fraction * 0x1p-24);
}

// Floats round to the nearest, and integers wrap.
template <typename Scalar>
Scalar fromDouble(double value) {
  if constexpr (std::is_floating_point_v<Scalar>) {
    return static_cast<Scalar>(value);
  } else if constexpr (std::is_integral_v<Scalar>) {
    if (std::abs(value) < 0x1p63) return static_cast<Scalar>(static_cast<int64_t>(value));
    const auto low = std::isfinite(value) ? static_cast<uint64_t>(std::fmod(std::abs(value), 0x1p64)) : 0;
    return static_cast<Scalar>(value < 0 ? 0 - low : low);
  } else {
    if (std::isnan(value)) return {0x7e00};
    const int sign = std::signbit(value) ? 0x8000 : 0;
    const double magnitude = std::abs(value);
    if (magnitude >= 65520) return {static_cast<uint16_t>(sign | 0x7c00)};
    const int exponent = std::ilogb(std::max(magnitude, 0x1p-14));
    const auto steps = static_cast<int>(std::lrint(std::ldexp(magnitude, 10 - exponent)));
    return {static_cast<uint16_t>(sign | (((exponent + 14) << 10) + steps))};
  }
}

// Calls `work` with a value of the type that NumPy names so.
template <typename Work>
auto withScalar(const std::string& dtype, Work work) {
  if (dtype == "i1") return work(int8_t{});
  if (dtype == "u1") return work(uint8_t{});
  if (dtype == "i2") return work(int16_t{});
  if (dtype == "u2") return work(uint16_t{});
  if (dtype == "i4") return work(int32_t{});
  if (dtype == "u4") return work(uint32_t{});
  if (dtype == "i8") return work(int64_t{});
  if (dtype == "u8") return work(uint64_t{});
  if (dtype == "f2") return work(Half{});
  if (dtype == "f4") return work(float{});
  if (dtype == "f8") return work(double{});
  throw std::invalid_argument("There is no scalar " + dtype);
}

}  // namespace zescope::buffers
