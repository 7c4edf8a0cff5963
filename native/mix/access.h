// What memory, its tally and the search for races have in common.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include "mix/lanes.h"

namespace zescope::mix {

// A literal is the compiler's own, such as the first values of a private array.
enum class Space { kGlobal, kLocal, kPrivate, kLiteral };
enum class Direction { kRead, kWrite, kAtomic };

// An address has its object's number in the top bits. The object starts halfway up the rest, so that an address
// before its start is still known to be its own.
inline constexpr unsigned kOffsetBits = 40;
// Lanes that give this address sit the access out, and read zero.
inline constexpr Word kNowhere = ~Word{0};

constexpr uint64_t objectOf(Word address) {
  return address >> kOffsetBits;
}
constexpr int64_t offsetOf(Word address) {
  return static_cast<int64_t>(address & lowBits(kOffsetBits)) - (int64_t{1} << (kOffsetBits - 1));
}

struct Item {
  // Linear ids.
  uint32_t group;
  uint32_t local;
};

struct Fault {
  // server/kernels/mix/faults.ts words each.
  std::string_view kind;
  // A site, or for a barrier or unreachable code a block.
  uint32_t place;
  Item item;
  Word address = 0;
  uint64_t bytes = 0;
  // The earlier access of a race.
  uint32_t otherPlace = 0;
  Item otherItem{};
  std::set<uint32_t> groups;
};

// The first fault of each kind at each place.
class Faults {
 public:
  void report(const Fault& fault) {
    const Key key{fault.place, fault.otherPlace, fault.kind};
    if (first_.size() == kMaxFaults && !first_.contains(key)) return;
    std::set<uint32_t>& groups = first_.try_emplace(key, fault).first->second.groups;
    if (groups.size() < kMaxGroups) groups.insert(fault.item.group);
  }
  const auto& all() const { return first_; }

 private:
  using Key = std::tuple<uint32_t, uint32_t, std::string_view>;
  static constexpr size_t kMaxFaults = 1000;
  static constexpr size_t kMaxGroups = 16;

  std::map<Key, Fault> first_;
};

}  // namespace zescope::mix
