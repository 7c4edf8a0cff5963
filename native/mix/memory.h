#pragma once

#include <functional>
#include <span>
#include <vector>

#include "mix/program.h"
#include "mix/races.h"
#include "mix/tally.h"

namespace zescope::mix {

constexpr uint64_t kLazyPageBytes = 4096;
// Returns once that page of that object has its first contents.
using FillPage = std::function<void(size_t object, uint64_t page)>;

// A buffer or a variable.
struct Object {
  Space space;
  uint8_t* bytes;
  uint64_t size;
  // From one work-item's copy of a private variable to the next.
  uint64_t itemStride;
  // Only what the kernel may write can be raced for.
  bool writable;
  // For a buffer that is filled as it is used, whether each page has been. Null for any other.
  const uint8_t* filled;
};

// A place in the kernel that reads or writes.
struct Site {
  uint32_t alignment;
  // The scalars that a store writes at each address.
  uint32_t run;
  // Whether accesses to private memory are tallied.
  uint32_t listsPrivate;
};

// The active lanes of a wavefront.
struct Lanes {
  Word* registers;
  Mask active;
  // Of lane 0.
  Item first;
};

// Carries out accesses. One that is out of bounds is reported, writes nothing and reads zero.
class Memory {
 public:
  Memory(const std::vector<Object>& objects, const std::vector<Site>& sites, Tally& tally, Races& races, Faults& faults,
         const FillPage& fillPage)
      : objects_(objects), sites_(sites), tally_(tally), races_(races), faults_(faults), fillPage_(fillPage) {}

  void clearLocal();
  void load(const Operation& operation, const Lanes& lanes);
  void store(const Operation& operation, const Lanes& lanes);
  void atomic(const Operation& operation, const Lanes& lanes);
  void copy(const Operation& operation, const Lanes& lanes);
  void fill(const Operation& operation, const Lanes& lanes);
  void startGroupCopy(const Operation& operation, const Lanes& lanes);
  // Their reads count at `site`, and their writes at the next.
  void finishGroupCopies(uint32_t site);

 private:
  // What the lanes of one issue touch, by space.
  struct Touched {
    Mask lanes = 0;
    std::vector<Span> spans;
  };
  using Issue = std::array<Touched, 4>;
  struct GroupCopy {
    uint32_t site;
    Item item;
    Word to, from, count, toStep, fromStep, size;
  };

  const Object& objectAt(Word address) const {
    return objects_[objectOf(address) < objects_.size() ? objectOf(address) : 0];
  }
  void fillPagesOf(Span span);
  // Null if it is out of bounds.
  uint8_t* locate(uint32_t site, Item item, Direction direction, Span span, const uint8_t* stored);
  uint8_t* touch(Issue& issue, uint32_t site, const Lanes& lanes, unsigned lane, Direction direction, Span span,
                 const uint8_t* stored = nullptr);
  void count(Issue& issue, uint32_t site, Direction direction);

  const std::vector<Object>& objects_;
  const std::vector<Site>& sites_;
  Tally& tally_;
  Races& races_;
  Faults& faults_;
  const FillPage& fillPage_;
  Issue reads_, writes_;
  std::vector<GroupCopy> groupCopies_;
};

}  // namespace zescope::mix
