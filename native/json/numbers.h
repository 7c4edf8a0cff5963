#pragma once

namespace zescope::json {

inline bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

inline bool isSpace(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

// Each gives the end of what it has read, or null if there is no such thing at `at`.

// A finite JSON number that its member ends with.
const char* readNumber(const char* at, const char* end, double& value);

// Digits that JavaScript would write the same from their value, and that something follows.
const char* readCount(const char* at, const char* end, double& value);

}  // namespace zescope::json
