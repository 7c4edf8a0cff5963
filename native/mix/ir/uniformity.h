#pragma once

#include <unordered_set>

namespace llvm {
class DominatorTree;
class Function;
class Instruction;
class LoopInfo;
}  // namespace llvm

namespace zescope::mix {

// The instructions of a flattened kernel that depend on a work-item's id: through an operand, through the branches
// that chose an operand, or through private memory.
std::unordered_set<const llvm::Instruction*> findVarying(llvm::Function& kernel, const llvm::DominatorTree& dominators,
                                                         const llvm::LoopInfo& loops);

}  // namespace zescope::mix
