#include "mix/arithmetic.h"

#include <map>

#include "mix/floats.h"

namespace zescope::mix {
namespace {

using Table = std::map<std::string_view, Arithmetic>;

int64_t withSign(Word word, unsigned bits) {
  return static_cast<int64_t>(word << (64 - bits)) >> (64 - bits);
}

// As a GPU does, it takes only the low bits of a shift's count.
Word shiftOf(Word count, unsigned bits) {
  return count < bits ? count : count % bits;
}

Word toSigned(double value, unsigned bits) {
  const auto limit = static_cast<double>(Word{1} << (bits - 1));
  if (value >= limit) return lowBits(bits) >> 1;
  return std::isnan(value) ? 0 : static_cast<Word>(static_cast<int64_t>(std::max(value, -limit)));
}

Word toUnsigned(double value, unsigned bits) {
  if (value >= 2 * static_cast<double>(Word{1} << (bits - 1))) return lowBits(bits);
  return value > 0 ? static_cast<Word>(value) : 0;
}

// The loop is written out for each operation so that the compiler can inline the operation into it.
#define EACH_LANE(result)                                                                                      \
  [](Word* out, const Word* as, const Word* bs, const Word* cs, Mask active, [[maybe_unused]] unsigned bits) { \
    forEachLane(active, [&](unsigned lane) {                                                                   \
      [[maybe_unused]] const Word a = as[lane], b = bs[lane], c = cs[lane];                                    \
      out[lane] = (result);                                                                                    \
    });                                                                                                        \
  }
#define WRAPPED(result) EACH_LANE(static_cast<Word>(result) & lowBits(bits))
#define SIGNED(word) withSign(word, bits)

// A division by zero gives zero.
const Table kIntegers = {
    {"move", EACH_LANE(a)},
    {"select", EACH_LANE(a ? b : c)},
    {"exchange", EACH_LANE(b)},
    {"compare_exchange", EACH_LANE(a == c ? b : a)},
    {"add", WRAPPED(a + b)},
    {"sub", WRAPPED(a - b)},
    {"mul", WRAPPED((a * b))},
    {"mad", WRAPPED((a * b) + c)},
    {"udiv", EACH_LANE(b ? a / b : 0)},
    {"urem", EACH_LANE(b ? a % b : 0)},
    {"sdiv", WRAPPED(b == 0            ? 0
                     : SIGNED(b) == -1 ? -a
                                       : static_cast<Word>(SIGNED(a) / SIGNED(b)))},
    {"srem", WRAPPED(b == 0 || SIGNED(b) == -1 ? 0 : SIGNED(a) % SIGNED(b))},
    {"umul_hi", WRAPPED(__uint128_t{a} * b >> bits)},
    {"smul_hi", WRAPPED(__int128_t{SIGNED(a)} * SIGNED(b) >> bits)},
    {"and", EACH_LANE((a & b))},
    {"or", EACH_LANE(a | b)},
    {"xor", EACH_LANE(a ^ b)},
    {"shl", WRAPPED(a << shiftOf(b, bits))},
    {"lshr", EACH_LANE(a >> shiftOf(b, bits))},
    {"ashr", WRAPPED(SIGNED(a) >> shiftOf(b, bits))},
    {"sext", EACH_LANE(static_cast<Word>(SIGNED(a)) & b)},
    {"eq", EACH_LANE(a == b)},
    {"ne", EACH_LANE(a != b)},
    {"ult", EACH_LANE(a < b)},
    {"ule", EACH_LANE(a <= b)},
    {"slt", EACH_LANE(SIGNED(a) < SIGNED(b))},
    {"sle", EACH_LANE(SIGNED(a) <= SIGNED(b))},
    {"umin", EACH_LANE(std::min(a, b))},
    {"umax", EACH_LANE(std::max(a, b))},
    {"smin", EACH_LANE(SIGNED(a) < SIGNED(b) ? a : b)},
    {"smax", EACH_LANE(SIGNED(a) < SIGNED(b) ? b : a)},
    {"clz", EACH_LANE(bits - std::bit_width(a))},
    {"ctz", EACH_LANE(a ? static_cast<unsigned>(std::countr_zero(a)) : bits)},
    {"popcount", EACH_LANE(std::popcount(a))},
    {"from_signed", EACH_LANE(wordOf<64>(SIGNED(a)))},
    {"from_unsigned", EACH_LANE(wordOf<64>(a))},
    {"to_signed", WRAPPED(toSigned(valueOf<64>(a), bits))},
    {"to_unsigned", EACH_LANE(toUnsigned(valueOf<64>(a), bits))},
};

#define REAL(word) valueOf<kBits>(word)
#define ROUNDED(result) EACH_LANE(wordOf<kBits>(result))

template <unsigned kBits>
Table floats() {
  return {
      {"fadd", ROUNDED(REAL(a) + REAL(b))},
      {"fsub", ROUNDED(REAL(a) - REAL(b))},
      {"fmul", ROUNDED(REAL(a) * REAL(b))},
      {"fdiv", ROUNDED(REAL(a) / REAL(b))},
      // A double holds the product of two narrower numbers exactly.
      {"fma", ROUNDED(kBits == 64 ? std::fma(REAL(a), REAL(b), REAL(c)) : double{REAL(a)} * REAL(b) + REAL(c))},
      {"fmin", ROUNDED(std::fmin(REAL(a), REAL(b)))},
      {"fmax", ROUNDED(std::fmax(REAL(a), REAL(b)))},
      {"feq", EACH_LANE(REAL(a) == REAL(b))},
      {"flt", EACH_LANE(REAL(a) < REAL(b))},
      {"fle", EACH_LANE(REAL(a) <= REAL(b))},
      {"widen", EACH_LANE(wordOf<64>(REAL(a)))},
      {"narrow", EACH_LANE(narrow<kBits>(valueOf<64>(a), b))},
  };
}

template <double (*kFunction)(double)>
constexpr Arithmetic kUnary = EACH_LANE(wordOf<64>(kFunction(valueOf<64>(a))));
template <double (*kFunction)(double, double)>
constexpr Arithmetic kBinary = EACH_LANE(wordOf<64>(kFunction(valueOf<64>(a), valueOf<64>(b))));
#define UNARY(name)         \
  {                         \
#name, kUnary < ::name> \
  }
#define BINARY(name)         \
  {                          \
#name, kBinary < ::name> \
  }

// On doubles only.
const Table kLibrary = {
    UNARY(acos),   UNARY(acosh), UNARY(asin),       UNARY(asinh),  UNARY(atan),   UNARY(atanh), UNARY(cbrt),
    UNARY(ceil),   UNARY(cos),   UNARY(cosh),       UNARY(erf),    UNARY(erfc),   UNARY(exp),   UNARY(exp10),
    UNARY(exp2),   UNARY(expm1), UNARY(floor),      UNARY(lgamma), UNARY(log),    UNARY(log10), UNARY(log1p),
    UNARY(log2),   UNARY(logb),  UNARY(rint),       UNARY(round),  UNARY(sin),    UNARY(sinh),  UNARY(sqrt),
    UNARY(tan),    UNARY(tanh),  UNARY(tgamma),     UNARY(trunc),  BINARY(atan2), BINARY(fdim), BINARY(fmod),
    BINARY(hypot), BINARY(pow),  BINARY(remainder),
};

}  // namespace

Arithmetic findArithmetic(std::string_view name, unsigned bits) {
  static const Table halves = floats<16>(), singles = floats<32>(), doubles = floats<64>();
  for (const Table* table : {&kIntegers, bits == 16 ? &halves : bits == 32 ? &singles : &doubles, &kLibrary}) {
    if (const auto found = table->find(name); found != table->end()) return found->second;
  }
  return nullptr;
}

}  // namespace zescope::mix
