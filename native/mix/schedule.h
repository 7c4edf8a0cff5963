#pragma once

#include <cstdint>
#include <vector>

namespace llvm {
class BasicBlock;
}

namespace zescope::mix {

enum class Kind : uint8_t {
  // Costs nothing on a GPU: a phi, a copy, a register's element.
  kFree,
  kAlu,
  // Its class follows from the memory that it touches. Private memory is free.
  kMemory,
  kBarrier,
  // These end a block.
  kJump,
  kBranch,
  kReturn,
  // No instruction: where lanes wait for the next iteration of a loop.
  kLoopEnd,
};

struct Target {
  const llvm::BasicBlock* block;
  uint32_t site;
};

// One instruction of the kernel, with every call inlined.
struct Site {
  Kind kind;
  // No operand depends on a work-item's id.
  bool scalar = false;
  // It reads only constants that the compiler made, such as a format or a private array's first values.
  bool readsLiteral = false;
  bool fp64 = false;
  // For one lane.
  uint16_t flops = 0;
  // An index into `Schedule::lines`.
  uint32_t row = 0;
  std::vector<Target> targets;
};

// A kernel's instructions, ordered so that always advancing the lanes at the earliest site gives lockstep execution:
// nothing is reached before all that can lead to it in the same iteration of every enclosing loop.
struct Schedule {
  std::vector<Site> sites;
  std::vector<unsigned> lines;
};

}  // namespace zescope::mix
