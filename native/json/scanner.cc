#include "json/scanner.h"

#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace zescope::json {
namespace {

// Together they bound the memory of shapes, here and in the caller.
constexpr size_t kSlots = 1 << 13;
constexpr size_t kMaxShapeBytes = 1 << 13;

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool isSpace(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

// The next quote, backslash or line break. Most of a trace is the inside of strings, so it takes 8 bytes at a time.
const char* nextInString(const char* at, const char* end) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kOnes = 0x0101010101010101;
  for (uint64_t word; end - at >= 8; at += 8) {
    std::memcpy(&word, at, 8);
    const auto bytesEqualTo = [word](char c) { return ((word ^ kOnes * c) - kOnes) & ~(word ^ kOnes * c); };
    const uint64_t found = (bytesEqualTo('"') | bytesEqualTo('\\') | bytesEqualTo('\n')) & kOnes << 7;
    if (found) return at + std::countr_zero(found) / 8;
  }
  while (at < end && *at != '"' && *at != '\\' && *at != '\n') at++;
  return at;
}

// The closing quote, a line break or `end`.
const char* endOfString(const char* at, const char* end) {
  while ((at = nextInString(at, end)) < end && *at == '\\') at += at + 1 < end && at[1] != '\n' ? 2 : 1;
  return at;
}

// Reads a JSON number that its member ends with. Gives its end, or null if there is none at `at`.
const char* readNumber(const char* at, const char* end, double& value) {
  static constexpr std::array kTens{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
  const char* const start = at;
  uint64_t mantissa = 0;
  const auto readDigits = [&] {
    const char* first = at;
    while (at < end && isDigit(*at)) mantissa = mantissa * 10 + (*at++ - '0');
    return static_cast<size_t>(at - first);
  };
  const auto skip = [&](char a, char b) { return at < end && (*at == a || *at == b) && ++at; };

  const bool negative = skip('-', '-');
  const size_t whole = readDigits();
  if (whole == 0 || (whole > 1 && at[-static_cast<ptrdiff_t>(whole)] == '0')) return nullptr;
  size_t decimals = 0;
  if (skip('.', '.') && (decimals = readDigits()) == 0) return nullptr;
  const bool hasExponent = skip('e', 'E');
  if (hasExponent) {
    skip('+', '-');
    if (readDigits() == 0) return nullptr;
  }
  if (at == end || !(*at == ',' || *at == '}' || isSpace(*at))) return nullptr;

  // A quotient of two exact doubles is rounded correctly.
  const bool isExact = !hasExponent && whole + decimals <= 19 && mantissa <= 1ull << 53 && decimals < kTens.size();
  value =
      isExact ? (negative ? -1 : 1) * (static_cast<double>(mantissa) / kTens[decimals]) : std::strtod(start, nullptr);
  return at;
}

}  // namespace

Scanner::Scanner(bool stopsWhenClosed, bool findsShapes)
    : stopsWhenClosed_(stopsWhenClosed), slots_(findsShapes ? kSlots : 0) {}

Found Scanner::scan(std::string_view piece) {
  if (!unfinished_.empty()) piece = unfinished_.append(piece);
  Found found;
  // About what a trace needs.
  found.tape.reserve(piece.size() / 16);
  const char *at = piece.data(), *end = at + piece.size();
  while (at < end && !(closed_ && stopsWhenClosed_)) {
    if (*at != '{') {
      closed_ |= *at++ == ']';
      continue;
    }
    closed_ = false;
    const char* after = endOfObject(at, end);
    if (!after) break;
    add({at, after}, found);
    at = after;
  }
  unfinished_.assign(closed_ ? end : at, end);
  return found;
}

// Null if it has not ended yet.
const char* Scanner::endOfObject(const char* start, const char* end) {
  shape_.clear();
  numbers_.clear();
  const char* copied = start;
  ptrdiff_t objects = 0, arrays = 0;
  const bool findsShapes = !slots_.empty();
  const auto finish = [&](const char* after) {
    shape_.append(copied, after - copied);
    return after;
  };
  for (const char* at = start; at < end;) {
    const char c = *at++;
    if (c == '"') {
      if ((at = endOfString(at, end)) == end) break;
      // No JSON string holds a line break, so one ends the object there, and with it the harm of a stray quote.
      if (*at++ == '\n') return finish(at);
    } else if (c == ':') {
      while (at < end && isSpace(*at)) at++;
      if (at < end && (isDigit(*at) || *at == '-') && arrays == 0 && findsShapes) at = liftNumber(at, end, copied);
    } else if (c >= '[') {
      arrays += (c == '[') - (c == ']');
      objects += (c == '{') - (c == '}');
      if (objects == 0) return finish(at);
    }
  }
  return nullptr;
}

const char* Scanner::liftNumber(const char* at, const char* end, const char*& copied) {
  double value;
  const char* after = readNumber(at, end, value);
  if (!after) return at;
  shape_.append(copied, at - copied);
  if (numbers_.size() < 10) {
    shape_.push_back('0' + numbers_.size());
  } else {
    shape_.append(std::to_string(numbers_.size()));
  }
  numbers_.push_back(value);
  return copied = after;
}

// A shape is sent only when it comes a second time, as many never do.
void Scanner::add(std::string_view object, Found& found) {
  if (!slots_.empty() && shape_.size() <= kMaxShapeBytes) {
    const int position = std::hash<std::string>{}(shape_) % kSlots;
    Slot& slot = slots_[position];
    if (slot.shape == shape_) {
      found.tape.push_back(slot.sent ? position : Found::kNewShape - position);
      found.tape.push_back(numbers_.size());
      found.tape.insert(found.tape.end(), numbers_.begin(), numbers_.end());
      if (!slot.sent) found.texts.push_back(shape_);
      slot.sent = true;
      return;
    }
    slot.shape = shape_;
    slot.sent = false;
  }
  found.tape.insert(found.tape.end(), {Found::kText, 0});
  found.texts.emplace_back(object);
}

}  // namespace zescope::json
