#pragma once

#include <vector>

#include "mix/memory.h"
#include "mix/sampler.h"

namespace zescope::mix {

// What the wavefronts of a launch share.
struct Machine {
  const std::vector<Block>& blocks;
  unsigned width;
  Faults& faults;
  Tally& tally;
  Races& races;
  Memory& memory;
  // A value from each work-item, for a function of the whole work-group.
  std::vector<Word> published;
  Triple group{};
  // Operations carried out, over all lanes.
  uint64_t steps = 0;
};

// Some lanes of a wavefront, and the block that they are at.
struct Position {
  uint32_t block;
  Mask lanes;
};

// Up to 64 work-items that go through each operation together.
class Wavefront {
 public:
  // The first registers hold `constants`.
  Wavefront(Machine& machine, uint32_t firstItem, unsigned items, uint32_t registers, std::span<const Word> constants);

  void start(uint32_t group);
  // Runs until every lane has finished or waits at a barrier.
  void run();
  const std::vector<Position>& waiting() const { return waiting_; }
  // Of the first lane among them.
  Item itemOf(Mask lanes) const { return {first_.group, first_.local + std::countr_zero(lanes)}; }
  Word read(Register from, Mask lanes) const { return registers_[from + std::countr_zero(lanes)]; }
  void release();

 private:
  void runBlock(Position position);
  void carryOut(const Operation& operation, Mask active);
  void fold(const Operation& operation, Mask active, const Word* values, size_t count, size_t ownFirst);
  void branch(Position from);
  void follow(const Edge& edge, Mask lanes);
  void chargeIdleLanes(Mask active, unsigned vectorInstructions);
  Word* at(Register index) { return registers_.data() + index; }

  Machine& machine_;
  Item first_;
  unsigned items_;
  std::vector<Word> registers_;
  // The earliest block is last.
  std::vector<Position> ready_;
  std::vector<Position> waiting_;
  // For each pair of lanes, the block whose branch last parted them.
  std::vector<uint32_t> partedAt_;
  uint64_t cycles_ = 0;
};

}  // namespace zescope::mix
