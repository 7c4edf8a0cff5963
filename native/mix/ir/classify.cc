#include "mix/ir/classify.h"

#include <llvm/IR/Instructions.h>

#include <algorithm>
#include <initializer_list>

namespace zescope::mix {
namespace {

using llvm::Instruction;
using Names = std::initializer_list<std::string_view>;

constexpr unsigned kPrivateSpace = 0;

bool isAmong(std::string_view name, Names names) {
  return std::ranges::find(names, name) != names.end();
}

bool startsWithAny(std::string_view name, Names prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

Kind kindOfCall(std::string_view name) {
  if (isAmong(name, {"barrier", "work_group_barrier", "wait_group_events"})) return Kind::kBarrier;
  if (startsWithAny(name, {"vload", "vstore", "atom_", "atomic_", "llvm.mem"})) return Kind::kMemory;
  if (startsWithAny(name, {"llvm.lifetime", "llvm.dbg", "as_", "prefetch"})) return Kind::kFree;
  return name.ends_with("mem_fence") ? Kind::kFree : Kind::kAlu;
}

Kind kindOf(const Instruction& instruction) {
  switch (instruction.getOpcode()) {
    case Instruction::Br:
      return instruction.getNumSuccessors() > 1 ? Kind::kBranch : Kind::kJump;
    case Instruction::Switch:
      return Kind::kBranch;
    case Instruction::Ret:
    case Instruction::Unreachable:
      return Kind::kReturn;
    case Instruction::Load:
    case Instruction::Store:
      return Kind::kMemory;
    case Instruction::Call:
      return kindOfCall(builtinName(instruction));
    case Instruction::GetElementPtr: {
      const auto& address = llvm::cast<llvm::GetElementPtrInst>(instruction);
      return address.getAddressSpace() == kPrivateSpace || address.hasAllZeroIndices() ? Kind::kFree : Kind::kAlu;
    }
    case Instruction::Alloca:
    case Instruction::BitCast:
    case Instruction::ExtractElement:
    case Instruction::ExtractValue:
    case Instruction::Freeze:
    case Instruction::InsertElement:
    case Instruction::InsertValue:
    case Instruction::IntToPtr:
    case Instruction::PHI:
    case Instruction::PtrToInt:
    case Instruction::ShuffleVector:
      return Kind::kFree;
    default:
      return Kind::kAlu;
  }
}

bool readsLiteral(const Instruction& instruction) {
  const std::string_view name = builtinName(instruction);
  if (!name.starts_with("llvm.memcpy")) return name == "printf";
  return instruction.getOperand(1)->stripPointerCasts()->getName().startswith("__const.");
}

unsigned elementsOf(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

// For a built-in whose result and first argument are floating-point, and `n` elements wide.
unsigned flopsOfCall(std::string_view name, unsigned n) {
  if (name.starts_with("fast_")) name.remove_prefix(std::string_view("fast_").size());
  if (isAmong(name, {"fma", "mad"}) || name.starts_with("llvm.fmuladd")) return 2 * n;
  if (name == "dot") return 2 * n - 1;
  if (name == "length") return 2 * n;
  if (isAmong(name, {"distance", "normalize", "mix"})) return 3 * n;
  if (name == "cross") return 9;
  const bool onlyPicks = isAmong(name, {"min", "max", "fmin", "fmax", "minmag", "maxmag", "clamp", "fabs", "copysign",
                                        "sign", "step", "select", "bitselect", "shuffle", "shuffle2"});
  const bool onlyRounds = isAmong(name, {"floor", "ceil", "round", "rint", "trunc"});
  return onlyPicks || onlyRounds || startsWithAny(name, {"convert_", "llvm.fabs"}) ? 0 : n;
}

unsigned flopsOf(const Instruction& instruction) {
  if (!instruction.getType()->isFPOrFPVectorTy()) return 0;
  if (instruction.isBinaryOp()) return elementsOf(instruction.getType());
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (!call || call->arg_empty() || !call->getArgOperand(0)->getType()->isFPOrFPVectorTy()) return 0;
  return flopsOfCall(builtinName(instruction), elementsOf(call->getArgOperand(0)->getType()));
}

}  // namespace

std::string_view builtinName(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (!call) return {};
  llvm::StringRef name = call->getCalledFunction()->getName();
  size_t length = 0;
  const bool mangled = name.consume_front("_Z") && !name.consumeInteger(10, length);
  return mangled ? name.take_front(length) : name;
}

Site classify(const Instruction& instruction) {
  const Kind kind = kindOf(instruction);
  return {.kind = kind,
          .readsLiteral = readsLiteral(instruction),
          .fp64 = instruction.getType()->getScalarType()->isDoubleTy(),
          .flops = static_cast<uint16_t>(kind == Kind::kAlu ? flopsOf(instruction) : 0)};
}

}  // namespace zescope::mix
