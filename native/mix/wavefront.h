#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mix/intrinsics.h"
#include "mix/oclgrind.h"
#include "mix/schedule.h"
#include "mix/tally.h"

namespace zescope::mix {

// What the wavefronts of a launch share.
struct Machine {
  const Schedule& schedule;
  Tally tally;
  ThreadState& running;
  oclgrind::KernelInvocation* invocation = nullptr;
  // The instruction being issued, or else the last that was.
  const Site* site = nullptr;
  // Instructions interpreted, over all lanes.
  uint64_t steps = 0;
};

// Up to 64 work-items that Oclgrind steps through each instruction together.
class Wavefront {
 public:
  Wavefront(Machine& machine, std::span<oclgrind::WorkItem* const> items, uint64_t thread);

  // Runs until every lane has finished or waits at a barrier.
  void run();

 private:
  using Mask = uint64_t;

  struct Lane {
    oclgrind::WorkItem* item;
    oclgrind::Size3 globalId;
    uint32_t next = 0;
  };

  // The lanes that can run and are furthest behind, and where they are.
  std::pair<Mask, uint32_t> earliest() const;
  void runStraight(Mask active, uint32_t from);
  void issue(const Site& site, Mask active);
  void follow(const Site& site, Mask active);
  void chargeIdleLanes(Mask active, unsigned vectorInstructions);
  void moveTo(uint32_t next, Mask lanes);

  Machine& machine_;
  std::vector<Lane> lanes_;
  // For each pair of lanes, the row of the branch that last parted them.
  std::vector<uint32_t> partedAt_;
  ThreadState state_;
  uint64_t releasedAtCycle_ = 0;
};

}  // namespace zescope::mix
