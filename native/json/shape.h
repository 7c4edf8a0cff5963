#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace zescope::json {

// An object's text with holes where its numbers were.
struct Shape {
  struct Hole {
    uint32_t at;
    bool isInString;
    bool operator==(const Hole&) const = default;
  };

  std::string text;
  std::vector<Hole> holes;

  bool operator==(const Shape&) const = default;

  // If an object of this shape starts at `at`, gives its end and writes a number for each hole. Otherwise null.
  const char* match(const char* at, const char* end, double* numbers) const;

  // As JSON. With N as a hole's position, a whole value is the string "\u0000N", and a part of one is \u0000N\u0000.
  std::string marked() const;

  // Whether its own text could be taken for such a mark.
  bool hasMark() const;
};

}  // namespace zescope::json
