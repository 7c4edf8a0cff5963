#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "mix/access.h"
#include "mix/coalescing.h"

namespace zescope::mix {

// Remembers who last touched each byte, for as much of a launch as it can afford.
class Races {
 public:
  Races(Faults& faults, unsigned width) : faults_(faults), width_(width) {}

  void beginGroup(uint32_t group, uint32_t items);
  void endGroup() { groupsChecked_ += watching_; }
  // `fences` are OpenCL's flags.
  void groupBarrier(Word fences);
  void subGroupBarrier(uint32_t item) { subGroupSynced_[item / width_] = ++now_; }

  bool watching() const { return watching_; }
  // For a write, `before` and `after` are the bytes, if known. Items that store the same value do not race.
  void check(uint32_t site, uint32_t item, Space space, Direction direction, Span span, const uint8_t* before,
             const uint8_t* after);

  // Those whose every access it saw.
  uint64_t groupsChecked() const { return groupsChecked_; }

 private:
  struct Touch {
    // 0 for none.
    uint32_t time;
    uint32_t site;
    uint32_t group;
    uint16_t item;
    bool atomic;
  };
  // Of two readers that raced each other, at least one is not the item that writes next.
  struct History {
    Touch write;
    std::array<Touch, 2> reads;
  };
  static constexpr uint64_t kPageBytes = 16;

  bool concurrent(const Touch& earlier, uint32_t item, Space space) const;

  Faults& faults_;
  unsigned width_;
  std::unordered_map<uint64_t, std::array<History, kPageBytes>> pages_;
  bool watching_ = true;
  uint32_t group_ = 0;
  uint32_t now_ = 0;
  uint32_t groupBegan_ = 0;
  // When global and local memory were last fenced.
  std::array<uint32_t, 2> groupSynced_{};
  std::vector<uint32_t> subGroupSynced_;
  uint64_t items_ = 0;
  uint64_t bytes_ = 0;
  uint64_t groupsChecked_ = 0;
};

}  // namespace zescope::mix
