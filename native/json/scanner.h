#pragma once

// Finds the outermost objects in UTF-8 text by their braces, without judging whether they are JSON.
//
// Most events of a trace differ from an earlier one only in their numbers, so they are reported as a shape and the
// numbers for its holes. A hole is what varies among events of one kind: a number that is a member of the event, or of
// an object in it such as `args`, and a launch's id that unitrace puts in a string. The event's own `pid`, `tid`,
// `name` and `cat` say what it is, and stay in the shape.
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "json/shape.h"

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

  // Takes the next piece of the text. The result lasts until the next call.
  const Found& scan(std::string_view piece);

  // Whether a `]` has followed the last object.
  bool closed() const { return closed_; }
  // Of an object that has begun and not ended.
  size_t unfinishedBytes() const { return unfinished_.size(); }

 private:
  struct Slot {
    Shape shape;
    size_t hash = 0;
    bool sent = false;
    bool hasComeAgain = false;
  };

  const char* addExpected(const char* start, const char* end);
  const char* addAny(const char* start, const char* end);
  const char* endOfObject(const char* start, const char* end);
  const char* readValue(std::string_view key, bool isOfEvent, const char* at, const char* end);
  void addHole(const char* at, const char* after, bool isInString, double number);
  int slotOfShape();
  int cameAgain(int slot);
  void addShaped(int slot);
  uint16_t& expected();

  bool stopsWhenClosed_;
  bool findsShapes_;
  bool closed_ = false;
  std::string unfinished_;
  Found found_;

  std::vector<Slot> slots_;
  std::unordered_map<size_t, int> slotsByHash_;
  std::minstd_rand random_;
  // Above 0 while about half of the new shapes come again, or more.
  int credit_ = 0;
  // A program repeats itself. So the slots of the last few objects are kept, with the slot that followed them before.
  uint64_t recent_ = 0;
  std::vector<uint16_t> followers_;

  // Of the latest object.
  Shape shape_;
  std::vector<double> numbers_;
  const char* copied_ = nullptr;
};

}  // namespace zescope::json
