#include "json/shape.h"

#include <cstring>

#include "json/numbers.h"

namespace zescope::json {
namespace {

constexpr char kMark[] = "\\u0000";

}  // namespace

const char* Shape::match(const char* at, const char* end, double* numbers) const {
  size_t matched = 0;
  const auto matchUntil = [&](size_t until) {
    const size_t length = until - matched;
    if (static_cast<size_t>(end - at) < length || std::memcmp(at, text.data() + matched, length) != 0) return false;
    at += length;
    matched = until;
    return true;
  };
  for (const Hole& hole : holes) {
    if (!matchUntil(hole.at)) return nullptr;
    at = hole.isInString ? readCount(at, end, *numbers++) : readNumber(at, end, *numbers++);
    if (!at) return nullptr;
  }
  return matchUntil(text.size()) ? at : nullptr;
}

std::string Shape::marked() const {
  std::string json;
  size_t copied = 0, position = 0;
  for (const auto [at, isInString] : holes) {
    const std::string mark = kMark + std::to_string(position++);
    json.append(text, copied, at - copied).append(isInString ? mark + kMark : '"' + mark + '"');
    copied = at;
  }
  return json.append(text, copied);
}

bool Shape::hasMark() const {
  return text.find(kMark) != std::string::npos;
}

}  // namespace zescope::json
