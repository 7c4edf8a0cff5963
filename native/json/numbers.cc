#include "json/numbers.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace zescope::json {
namespace {

constexpr std::array kTens{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
constexpr size_t kExactDigits = 15;

struct Digits {
  // Wrong if there are more than 19.
  uint64_t value = 0;
  size_t count = 0;
};

inline Digits readDigits(const char*& at, const char* end) {
  Digits digits;
  for (; at < end && isDigit(*at); digits.count++) digits.value = digits.value * 10 + (*at++ - '0');
  return digits;
}

bool isWellFormed(Digits whole, const char* end) {
  return whole.count == 1 || (whole.count > 1 && *(end - whole.count) != '0');
}

// The double nearest to a decimal, as strtod gives it in ten times as long.
double nearest(uint64_t whole, Digits fraction) {
  const double scale = kTens[fraction.count];
  // A quotient of two exact doubles is rounded correctly.
  if (whole < scale) return (whole * scale + fraction.value) / scale;
  // The quotient's error is less than the distance from such a decimal to any tie between two doubles.
  return whole + fraction.value / scale;
}

}  // namespace

const char* readNumber(const char* at, const char* end, double& value) {
  const char* const start = at;
  const auto skip = [&](char a, char b) { return at < end && (*at == a || *at == b) && ++at; };

  const bool negative = skip('-', '-');
  const Digits whole = readDigits(at, end);
  if (!isWellFormed(whole, at)) return nullptr;
  Digits fraction;
  if (skip('.', '.') && (fraction = readDigits(at, end)).count == 0) return nullptr;
  const bool hasExponent = skip('e', 'E');
  if (hasExponent) {
    skip('+', '-');
    if (readDigits(at, end).count == 0) return nullptr;
  }
  if (at == end || !(*at == ',' || *at == '}' || isSpace(*at))) return nullptr;

  const bool isShort = !hasExponent && whole.count <= 19 && whole.value <= 1ull << 53 && fraction.count < kTens.size();
  value = isShort ? (negative ? -1 : 1) * nearest(whole.value, fraction) : std::strtod(start, nullptr);
  return std::isfinite(value) ? at : nullptr;
}

const char* readCount(const char* at, const char* end, double& value) {
  const Digits digits = readDigits(at, end);
  value = digits.value;
  return at < end && isWellFormed(digits, at) && digits.count <= kExactDigits ? at : nullptr;
}

}  // namespace zescope::json
