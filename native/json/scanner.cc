#include "json/scanner.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "json/numbers.h"

namespace zescope::json {
namespace {

// Together they bound the memory of shapes, here and in the caller.
constexpr size_t kSlots = 1 << 13;
constexpr size_t kMaxShapeBytes = 1 << 13;

constexpr int kFollowerBits = 16;
constexpr int kMaxCredit = 1024;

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

// Where a string's text would have a launch's id: `"id": "12"` and `"cat": "Flow_H2D_12_930"`. Otherwise null.
const char* idInString(std::string_view key, const char* at, const char* end) {
  if (key == "id") return at;
  if (key != "cat") return nullptr;
  const std::string_view text(at, endOfString(at, end));
  for (const std::string_view flow : {"Flow_H2D_", "Flow_D2H_", "CL_Flow_H2D_", "CL_Flow_D2H_"})
    if (text.starts_with(flow)) return at + flow.size();
  return nullptr;
}

}  // namespace

Scanner::Scanner(bool stopsWhenClosed, bool findsShapes)
    : stopsWhenClosed_(stopsWhenClosed), findsShapes_(findsShapes), followers_(1 << kFollowerBits) {}

const Found& Scanner::scan(std::string_view piece) {
  if (!unfinished_.empty()) piece = unfinished_.append(piece);
  found_.tape.clear();
  found_.texts.clear();
  const char *at = piece.data(), *end = at + piece.size();
  while (at < end && !(closed_ && stopsWhenClosed_)) {
    if (*at != '{') {
      closed_ |= *at++ == ']';
      continue;
    }
    closed_ = false;
    const char* after = addExpected(at, end);
    if (!after && !(after = addAny(at, end))) break;
    at = after;
  }
  unfinished_.assign(closed_ ? end : at, end);
  return found_;
}

uint16_t& Scanner::expected() {
  return followers_[recent_ * 0x9e3779b97f4a7c15 >> (64 - kFollowerBits)];
}

// Comparing with a known shape is several times faster than finding one. Null if it is another.
const char* Scanner::addExpected(const char* start, const char* end) {
  const size_t slot = expected();
  if (slot >= slots_.size()) return nullptr;
  const Shape& shape = slots_[slot].shape;
  numbers_.resize(shape.holes.size());
  const char* after = shape.match(start, end, numbers_.data());
  if (after) addShaped(cameAgain(slot));
  return after;
}

// Null if it has not ended yet.
const char* Scanner::addAny(const char* start, const char* end) {
  const char* after = endOfObject(start, end);
  if (!after) return nullptr;
  shape_.text.append(copied_, after - copied_);
  if (const int slot = slotOfShape(); slot != Found::kText) {
    addShaped(expected() = slot);
  } else {
    found_.tape.insert(found_.tape.end(), {Found::kText, 0});
    found_.texts.emplace_back(start, after);
  }
  return after;
}

const char* Scanner::endOfObject(const char* start, const char* end) {
  shape_.text.clear();
  shape_.holes.clear();
  numbers_.clear();
  copied_ = start;
  ptrdiff_t objects = 0, arrays = 0;
  std::string_view key;
  for (const char* at = start; at < end;) {
    const char c = *at++;
    if (c == '"') {
      key = {at, endOfString(at, end)};
      if ((at += key.size()) == end) break;
      // No JSON string holds a line break, so one ends the object there, and with it the harm of a stray quote.
      if (*at++ == '\n') return at;
    } else if (c == ':') {
      while (at < end && isSpace(*at)) at++;
      if (at < end && findsShapes_ && arrays == 0 && objects <= 2) at = readValue(key, objects == 1, at, end);
    } else if (c >= '[') {
      arrays += (c == '[') - (c == ']');
      objects += (c == '{') - (c == '}');
      if (objects == 0) return at;
    }
  }
  return nullptr;
}

// Makes a hole of a member's value, or in it, if it should have one. Gives where to go on.
const char* Scanner::readValue(std::string_view key, bool isOfEvent, const char* at, const char* end) {
  double number;
  if (*at == '"') {
    const char* id = idInString(key, at + 1, end);
    const char* after = id ? readCount(id, end, number) : nullptr;
    if (after && (*after == '"' || (*after == '_' && key == "cat"))) addHole(id, after, true, number);
    return at;
  }
  if (isOfEvent && (key == "pid" || key == "tid" || key == "name" || key == "cat")) return at;
  const char* after = readNumber(at, end, number);
  if (!after) return at;
  addHole(at, after, false, number);
  return after;
}

void Scanner::addHole(const char* at, const char* after, bool isInString, double number) {
  shape_.text.append(copied_, at - copied_);
  shape_.holes.push_back({static_cast<uint32_t>(shape_.text.size()), isInString});
  numbers_.push_back(number);
  copied_ = after;
}

// A new shape costs the caller more than a text does, so it is `kText` while few new ones come again.
int Scanner::slotOfShape() {
  if (!findsShapes_ || shape_.text.size() > kMaxShapeBytes) return Found::kText;
  const size_t hash = std::hash<std::string>{}(shape_.text);
  if (const auto known = slotsByHash_.find(hash); known != slotsByHash_.end())
    return slots_[known->second].shape == shape_ ? cameAgain(known->second) : Found::kText;
  if (shape_.hasMark()) return Found::kText;

  size_t slot = slots_.size();
  if (slot < kSlots) {
    slots_.emplace_back();
  } else {
    // Dropping the oldest would leave none for a loop that has a few more shapes than there are slots.
    slot = random_() % kSlots;
    slotsByHash_.erase(slots_[slot].hash);
  }
  slots_[slot] = {shape_, hash};
  slotsByHash_[hash] = slot;
  credit_ = std::max(credit_ - 1, 0);
  return credit_ > 0 ? static_cast<int>(slot) : Found::kText;
}

int Scanner::cameAgain(int slot) {
  if (!std::exchange(slots_[slot].hasComeAgain, true)) credit_ = std::min(credit_ + 2, kMaxCredit);
  return slot;
}

void Scanner::addShaped(int slot) {
  bool& sent = slots_[slot].sent;
  found_.tape.push_back(sent ? slot : Found::kNewShape - slot);
  found_.tape.push_back(numbers_.size());
  found_.tape.insert(found_.tape.end(), numbers_.begin(), numbers_.end());
  if (!sent) found_.texts.push_back(slots_[slot].shape.marked());
  sent = true;
  recent_ = recent_ << 16 | slot;
}

}  // namespace zescope::json
