// A kernel as the machine runs it: every call inlined, and every vector split into scalars.
// server/kernels/mix/machine/ makes it, and graph.ts there says what each operation takes and gives.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "mix/arithmetic.h"

namespace zescope::mix {

// Where its first lane lies in a wavefront's register file.
using Register = uint32_t;

enum class Code : uint8_t {
  kArithmetic,
  kLoad,
  kStore,
  kAtomic,
  kCopy,
  kFill,
  kGroupCopy,
  kFence,
  kShuffle,
  kBallot,
  kFold,
  kPublish,
  kGroupFold,
  kItem,
  kGroup,
  kClock,
};

struct Operation {
  Code code;
  uint8_t bits;
  // An access's site, a fold's kind or an axis.
  uint32_t detail;
  // Also what an atomic or a fold combines with.
  Arithmetic arithmetic;
  std::span<const Register> outputs;
  std::span<const Register> inputs;
};

struct Edge {
  // Lanes take the first edge whose value their selector has, or else the last.
  Register value;
  uint32_t target;
  // Pairs of destination and source.
  std::span<const Register> moves;
};

enum class Ending { kBranch, kBarrier, kAwaitCopies, kUnreachable };

struct Block {
  std::vector<Operation> operations;
  Ending ending;
  // At a barrier, its fences.
  Register selector;
  uint32_t vectorInstructions;
  // None where the kernel returns.
  std::vector<Edge> edges;
};

// The blocks are so ordered that always advancing the lanes at the earliest one gives lockstep execution: none is
// reached before all that can lead to it in the same iteration of every enclosing loop. They point into `code`.
std::vector<Block> decode(std::span<const uint32_t> code, const std::vector<std::string>& names);

}  // namespace zescope::mix
