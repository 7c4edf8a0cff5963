#include "mix/ir/flatten.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <vector>

#include "mix/refusal.h"

namespace zescope::mix {
namespace {

constexpr unsigned kGenericSpace = 4;

using CallStack = llvm::SmallPtrSet<const llvm::Function*, 8>;

void inlineCalls(llvm::Function& function, CallStack& callers) {
  if (!callers.insert(&function).second) throw Refusal{"recursion", function.getName().str()};
  std::vector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (!call) continue;
    if (!call->getCalledFunction()) throw Refusal{"fatal", "A call has no plain function as its target"};
    if (!call->getCalledFunction()->isDeclaration()) calls.push_back(call);
  }
  for (llvm::CallInst* call : calls) {
    inlineCalls(*call->getCalledFunction(), callers);
    llvm::InlineFunctionInfo info;
    const llvm::InlineResult result = llvm::InlineFunction(*call, info, nullptr, /*InsertLifetime=*/false);
    if (!result.isSuccess()) throw Refusal{"fatal", result.getFailureReason()};
  }
  callers.erase(&function);
}

// Oclgrind does not know these hints, which inlining and the optimiser leave behind.
void dropHints(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    if (llvm::isa<llvm::NoAliasScopeDeclInst, llvm::AssumeInst>(instruction)) instruction.eraseFromParent();
  }
}

// Promoting a pointer can free the variable that it pointed to, so this repeats.
void promoteVariables(llvm::Function& kernel) {
  llvm::DominatorTree dominators(kernel);
  for (;;) {
    std::vector<llvm::AllocaInst*> variables;
    for (llvm::Instruction& instruction : kernel.getEntryBlock()) {
      auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable && llvm::isAllocaPromotable(variable)) variables.push_back(variable);
    }
    if (variables.empty()) return;
    llvm::PromoteMemToReg(variables, dominators);
  }
}

// A header's code moves to the line that called it, and code without a line to that of the code before it.
void placeInMainFile(llvm::Function& kernel, const std::string& mainFile) {
  const llvm::DILocation* latest = nullptr;
  llvm::DISubprogram* declaration = kernel.getSubprogram();
  if (declaration && declaration->getFilename() == mainFile) {
    latest = llvm::DILocation::get(kernel.getContext(), declaration->getLine(), 0, declaration);
  }
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    const llvm::DILocation* place = instruction.getDebugLoc();
    while (place && (place->getFilename() != mainFile || place->getLine() == 0)) place = place->getInlinedAt();
    if (place) latest = place;
    instruction.setDebugLoc(latest);
  }
}

bool isGeneric(const llvm::Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == kGenericSpace;
}

void refuseGenericPointers(const llvm::Function& kernel) {
  for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
    if (!isGeneric(&instruction) && llvm::none_of(instruction.operand_values(), isGeneric)) continue;
    const llvm::DebugLoc& place = instruction.getDebugLoc();
    throw Refusal{"generic-pointer", "", place ? place.getLine() : 0};
  }
}

}  // namespace

void flatten(llvm::Function& kernel, const std::string& mainFile) {
  CallStack callers;
  inlineCalls(kernel, callers);
  dropHints(kernel);
  llvm::EliminateUnreachableBlocks(kernel);
  promoteVariables(kernel);
  placeInMainFile(kernel, mainFile);
  refuseGenericPointers(kernel);
}

}  // namespace zescope::mix
