#include "mix/ir/uniformity.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/DivergenceAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>
#include <vector>

#include "mix/ir/classify.h"

namespace zescope::mix {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

constexpr unsigned kPrivateSpace = 0;

// An array, struct or vector that stayed in private memory.
struct Variable {
  std::vector<const Instruction*> readers;
  std::vector<const Instruction*> writers;
};

// Each lane gets its own answer from an atomic, even at one address.
bool isSourceOfVariation(const Instruction& instruction) {
  const std::string_view name = builtinName(instruction);
  return name == "get_global_id" || name == "get_local_id" || name.ends_with("_linear_id") || name.starts_with("atom");
}

bool writesThrough(const Instruction& instruction, const llvm::Use& pointer) {
  if (llvm::isa<llvm::MemIntrinsic>(instruction)) return pointer.getOperandNo() == 0;
  return !llvm::isa<llvm::LoadInst>(instruction) && !builtinName(instruction).starts_with("vload");
}

bool isPrivateAccess(const Instruction& instruction, const llvm::Use& operand) {
  const llvm::Type* type = operand->getType();
  if (!type->isPointerTy() || type->getPointerAddressSpace() != kPrivateSpace) return false;
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    return call->isArgOperand(&operand) && !call->isLifetimeStartOrEnd();
  }
  return llvm::getLoadStorePointerOperand(&instruction) == operand.get();
}

std::vector<Variable> privateVariables(const llvm::Function& kernel) {
  std::map<const llvm::Value*, Variable> variables;
  std::vector<const llvm::Use*> untraced;
  const auto record = [](Variable& variable, const llvm::Use& pointer) {
    const auto* access = llvm::cast<Instruction>(pointer.getUser());
    (writesThrough(*access, pointer) ? variable.writers : variable.readers).push_back(access);
  };
  for (const Instruction& instruction : llvm::instructions(kernel)) {
    for (const llvm::Use& operand : instruction.operands()) {
      if (!isPrivateAccess(instruction, operand)) continue;
      llvm::SmallVector<const llvm::Value*> objects;
      llvm::getUnderlyingObjects(operand, objects, nullptr, /*MaxLookup=*/0);
      for (const llvm::Value* object : objects) {
        record(variables[object], operand);
        if (!llvm::isa<llvm::AllocaInst, llvm::Argument>(object)) untraced.push_back(&operand);
      }
    }
  }
  std::vector<Variable> result;
  for (auto& [object, variable] : variables) {
    // A pointer that was itself kept in memory may lead to any of them.
    for (const llvm::Use* pointer : untraced) record(variable, *pointer);
    result.push_back(std::move(variable));
  }
  return result;
}

// LLVM follows registers and control flow. This adds private memory, which it knows nothing about.
class Analysis {
 public:
  Analysis(llvm::Function& kernel, const llvm::DominatorTree& dominators, const llvm::LoopInfo& loops)
      : kernel_(kernel),
        dominators_(dominators),
        loops_(loops),
        postDominators_(kernel),
        joins_(dominators, postDominators_, loops),
        divergence_(kernel, nullptr, dominators, loops, joins_, /*IsLCSSAForm=*/false) {}

  std::unordered_set<const Instruction*> run() {
    for (const Instruction& instruction : llvm::instructions(kernel_)) {
      if (isSourceOfVariation(instruction)) divergence_.markDivergent(instruction);
    }
    const std::vector<Variable> variables = privateVariables(kernel_);
    do {
      divergence_.compute();
    } while (markReaders(variables));

    std::unordered_set<const Instruction*> varying;
    for (const Instruction& instruction : llvm::instructions(kernel_)) {
      if (divergence_.isDivergent(instruction)) varying.insert(&instruction);
    }
    return varying;
  }

 private:
  using Blocks = llvm::df_iterator_default_set<const BasicBlock*>;

  // Returns whether anything was new.
  bool markReaders(const std::vector<Variable>& variables) {
    bool marked = false;
    const auto mark = [&](const Variable& variable) {
      for (const Instruction* reader : variable.readers) marked |= divergence_.markDivergent(*reader);
    };
    for (const Variable& variable : variables) {
      if (llvm::any_of(variable.writers, [&](auto* writer) { return divergence_.isDivergent(*writer); }))
        mark(variable);
    }
    for (const BasicBlock& fork : kernel_) {
      if (variables.empty() || !divergence_.isDivergent(*fork.getTerminator())) continue;
      const Blocks apart = blocksUntilRejoined(fork);
      for (const Variable& variable : variables) {
        const bool someLanesWrite =
            llvm::any_of(variable.writers, [&](auto* writer) { return apart.count(writer->getParent()); });
        if (someLanesWrite && !isReadInOneArm(variable, fork)) mark(variable);
      }
    }
    return marked;
  }

  Blocks blocksUntilRejoined(const BasicBlock& fork) const {
    const BasicBlock* join = postDominators_.getNode(&fork)->getIDom()->getBlock();
    Blocks blocks;
    // Seen already, so the walk stops there.
    blocks.insert(join);
    for (const BasicBlock* arm : llvm::successors(&fork)) {
      for ([[maybe_unused]] const BasicBlock* block : llvm::depth_first_ext(arm, blocks)) continue;
    }
    blocks.erase(join);
    return blocks;
  }

  // As after `if (id >= n) return;`: the lanes that read it all took the same way, once.
  bool isReadInOneArm(const Variable& variable, const BasicBlock& fork) const {
    if (loops_.getLoopFor(&fork)) return false;
    return llvm::any_of(llvm::successors(&fork), [&](const BasicBlock* arm) {
      const llvm::BasicBlockEdge edge(&fork, arm);
      return llvm::all_of(variable.readers,
                          [&](auto* reader) { return dominators_.dominates(edge, reader->getParent()); });
    });
  }

  const llvm::Function& kernel_;
  const llvm::DominatorTree& dominators_;
  const llvm::LoopInfo& loops_;
  llvm::PostDominatorTree postDominators_;
  llvm::SyncDependenceAnalysis joins_;
  llvm::DivergenceAnalysisImpl divergence_;
};

}  // namespace

std::unordered_set<const Instruction*> findVarying(llvm::Function& kernel, const llvm::DominatorTree& dominators,
                                                   const llvm::LoopInfo& loops) {
  return Analysis(kernel, dominators, loops).run();
}

}  // namespace zescope::mix
