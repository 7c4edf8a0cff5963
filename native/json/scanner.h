#pragma once

// Finds the outermost objects in UTF-8 text by their braces, without judging whether they are JSON.
//
// Most events of a trace differ from an earlier one only in their numbers. So an object has a shape: its text, with
// each number that is a member's value and in no array replaced by its position among those numbers.
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace zescope::json {

struct Found {
  // For each object, its slot and how many numbers follow, and then those numbers. The slot is `kText` for an object
  // that comes as its own text. A shape comes once, with the first object that uses it, whose slot is `kNewShape -
  // slot`.
  std::vector<double> tape;
  std::vector<std::string> texts;
  static constexpr int kText = -1;
  static constexpr int kNewShape = -2;
};

class Scanner {
 public:
  Scanner(bool stopsWhenClosed, bool findsShapes);

  // Takes the next piece of the text.
  Found scan(std::string_view piece);

  // Whether a `]` has followed the last object.
  bool closed() const { return closed_; }
  // Of an object that has begun and not ended.
  size_t unfinishedBytes() const { return unfinished_.size(); }

 private:
  struct Slot {
    std::string shape;
    bool sent = false;
  };

  const char* endOfObject(const char* start, const char* end);
  const char* liftNumber(const char* at, const char* end, const char*& copied);
  void add(std::string_view object, Found& found);

  bool stopsWhenClosed_;
  bool closed_ = false;
  std::string unfinished_;
  std::vector<Slot> slots_;
  // Of the latest object.
  std::string shape_;
  std::vector<double> numbers_;
};

}  // namespace zescope::json
