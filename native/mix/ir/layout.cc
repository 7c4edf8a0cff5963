#include "mix/ir/layout.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <map>

#include "mix/ir/classify.h"
#include "mix/ir/uniformity.h"
#include "mix/refusal.h"

namespace zescope::mix {
namespace {

using llvm::BasicBlock;
using llvm::Loop;
using llvm::LoopInfo;
using Order = std::vector<const BasicBlock*>;
using Traversal = llvm::ReversePostOrderTraversal<const llvm::Function*>;

// The loop whose next iteration an edge begins, if it does.
const Loop* loopRepeatedBy(const BasicBlock* from, const BasicBlock* to, const LoopInfo& loops) {
  const Loop* loop = loops.getLoopFor(to);
  return loop && loop->getHeader() == to && loop->contains(from) ? loop : nullptr;
}

// The source's order is best where it will do: it alone keeps the code before a `break` inside its loop.
Order sourceOrder(const llvm::Function& kernel, const LoopInfo& loops) {
  Order order;
  llvm::SmallPtrSet<const BasicBlock*, 32> seen;
  for (const BasicBlock& block : kernel) {
    seen.insert(&block);
    for (const BasicBlock* next : llvm::successors(&block)) {
      if (seen.count(next) && !loopRepeatedBy(&block, next, loops)) return {};
    }
    order.push_back(&block);
  }
  return order;
}

// Appends the blocks of a loop, or of the whole kernel, keeping each inner loop together.
void appendNested(const Loop* loop, const Traversal& forwards, const LoopInfo& loops, Order& order) {
  for (const BasicBlock* block : forwards) {
    const Loop* innermost = loops.getLoopFor(block);
    if (innermost == loop) {
      order.push_back(block);
    } else if (innermost && innermost->getHeader() == block && innermost->getParentLoop() == loop) {
      appendNested(innermost, forwards, loops, order);
    }
  }
}

Order blockOrder(const llvm::Function& kernel, const LoopInfo& loops, bool asWritten) {
  Traversal forwards(&kernel);
  if (llvm::containsIrreducibleCFG<const BasicBlock*>(forwards, loops)) throw Refusal{"jump-into-loop"};
  Order order = asWritten ? sourceOrder(kernel, loops) : Order{};
  if (order.empty()) appendNested(nullptr, forwards, loops, order);
  return order;
}

// The index of the site at which each block starts and each loop ends.
struct Places {
  std::map<const BasicBlock*, uint32_t> starts;
  std::map<const Loop*, uint32_t> loopEnds;
  uint32_t total = 0;
};

Places placesOf(const Order& order, const LoopInfo& loops) {
  Places places;
  std::map<const Loop*, unsigned> blocksSeen;
  for (const BasicBlock* block : order) {
    places.starts[block] = places.total;
    places.total += block->size();
    for (const Loop* loop = loops.getLoopFor(block); loop; loop = loop->getParentLoop()) {
      if (++blocksSeen[loop] == loop->getNumBlocks()) places.loopEnds[loop] = places.total++;
    }
  }
  return places;
}

}  // namespace

Schedule layOut(llvm::Function& kernel, bool asWritten) {
  const llvm::DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  const Places places = placesOf(blockOrder(kernel, loops, asWritten), loops);
  const auto varying = findVarying(kernel, dominators, loops);

  Schedule schedule{.sites = std::vector<Site>(places.total)};
  std::map<unsigned, uint32_t> rows;
  for (const BasicBlock& block : kernel) {
    Site* site = &schedule.sites[places.starts.at(&block)];
    for (const llvm::Instruction& instruction : block) {
      const unsigned line = instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
      if (rows.emplace(line, rows.size()).second) schedule.lines.push_back(line);
      *site = classify(instruction);
      site->scalar = !varying.contains(&instruction);
      site->row = rows[line];
      if (!instruction.isTerminator()) site++;
    }
    for (const BasicBlock* next : llvm::successors(&block)) {
      const Loop* repeated = loopRepeatedBy(&block, next, loops);
      site->targets.push_back({next, repeated ? places.loopEnds.at(repeated) : places.starts.at(next)});
    }
  }
  for (const auto& [loop, end] : places.loopEnds) {
    schedule.sites[end] = {.kind = Kind::kLoopEnd,
                           .targets = {{loop->getHeader(), places.starts.at(loop->getHeader())}}};
  }
  return schedule;
}

}  // namespace zescope::mix
