#include "mix/wavefront.h"

#include <algorithm>

namespace zescope::mix {
namespace {

enum Fold : uint32_t { kReduce, kInclusive, kExclusive };

}  // namespace

Wavefront::Wavefront(Machine& machine, uint32_t firstItem, unsigned items, uint32_t registers,
                     std::span<const Word> constants)
    : machine_(machine),
      first_{0, firstItem},
      items_(items),
      registers_(size_t{registers} * machine.width),
      partedAt_(items * items) {
  for (size_t index = 0; index < constants.size(); index++) {
    std::fill_n(at(index * machine.width), machine.width, constants[index]);
  }
}

void Wavefront::start(uint32_t group) {
  first_.group = group;
  cycles_ = 0;
  ready_ = {{0, lowBits(items_)}};
}

void Wavefront::run() {
  while (!ready_.empty()) {
    const Position position = ready_.back();
    ready_.pop_back();
    runBlock(position);
  }
}

void Wavefront::release() {
  for (const auto& [block, lanes] : waiting_) follow(machine_.blocks[block].edges[0], lanes);
  waiting_.clear();
}

void Wavefront::runBlock(Position position) {
  const Block& block = machine_.blocks[position.block];
  const Mask active = position.lanes;
  for (const Operation& operation : block.operations) {
    cycles_++;
    if (operation.code != Code::kArithmetic) {
      carryOut(operation, active);
      continue;
    }
    const auto inputs = operation.inputs;
    operation.arithmetic(at(operation.outputs[0]), at(inputs[0]), at(inputs[inputs.size() / 2]), at(inputs.back()),
                         active, operation.bits);
  }
  const unsigned lanes = std::popcount(active);
  machine_.steps += (block.operations.size() + 1) * lanes;
  machine_.tally.add(position.block, kRuns);
  machine_.tally.add(position.block, kRunLanes, lanes);
  if (lanes < items_ && block.vectorInstructions > 0) chargeIdleLanes(active, block.vectorInstructions);

  if (block.ending == Ending::kBranch) return branch(position);
  if (block.ending == Ending::kUnreachable)
    return machine_.faults.report({"unreachable", position.block, itemOf(active)});
  waiting_.push_back(position);
}

void Wavefront::carryOut(const Operation& operation, Mask active) {
  const Lanes lanes{registers_.data(), active, first_};
  const auto input = [&](size_t index) { return at(operation.inputs[index]); };
  const auto give = [&](auto valueOf) {
    forEachLane(active, [&](unsigned lane) { at(operation.outputs[0])[lane] = valueOf(lane); });
  };
  switch (operation.code) {
    case Code::kLoad:
      return machine_.memory.load(operation, lanes);
    case Code::kStore:
      return machine_.memory.store(operation, lanes);
    case Code::kAtomic:
      return machine_.memory.atomic(operation, lanes);
    case Code::kCopy:
      return machine_.memory.copy(operation, lanes);
    case Code::kFill:
      return machine_.memory.fill(operation, lanes);
    case Code::kGroupCopy:
      return machine_.memory.startGroupCopy(operation, lanes);
    case Code::kFence:
      return machine_.races.subGroupBarrier(first_.local);
    case Code::kShuffle:
      return give([&](unsigned lane) { return input(0)[input(1)[lane] & (machine_.width - 1)]; });
    case Code::kBallot: {
      Mask votes = 0;
      forEachLane(active, [&](unsigned lane) { votes |= Mask{input(0)[lane] != 0} << lane; });
      return give([&](unsigned) { return votes; });
    }
    case Code::kFold: {
      std::array<Word, kMaxLanes> values;
      for (unsigned lane = 0; lane < items_; lane++)
        values[lane] = active >> lane & 1 ? input(0)[lane] : read(operation.inputs[1], active);
      return fold(operation, active, values.data(), items_, 0);
    }
    case Code::kPublish:
      return forEachLane(active, [&](unsigned lane) { machine_.published[first_.local + lane] = input(0)[lane]; });
    case Code::kGroupFold:
      return fold(operation, active, machine_.published.data(), machine_.published.size(), first_.local);
    case Code::kItem:
      return give([&](unsigned lane) { return first_.local + lane; });
    case Code::kGroup:
      return give([&](unsigned) { return machine_.group.at(operation.detail); });
    case Code::kClock:
      return give([&](unsigned) { return cycles_; });
    case Code::kArithmetic:
      return;
  }
}

// Lane 0's own value is at `ownFirst`. Each cluster of values is folded apart.
void Wavefront::fold(const Operation& operation, Mask active, const Word* values, size_t count, size_t ownFirst) {
  const Word identity = read(operation.inputs[1], active);
  const size_t cluster = std::max<Word>(1, read(operation.inputs[2], active));
  Word total = identity;
  size_t next = 0;
  forEachLane(active, [&](unsigned lane) {
    const size_t own = ownFirst + lane;
    const size_t start = own - own % cluster;
    const size_t end =
        operation.detail == kReduce ? std::min(start + cluster, count) : own + (operation.detail == kInclusive);
    if (next <= start) next = start, total = identity;
    for (; next < end; next++) total = applyOnce(operation.arithmetic, operation.bits, total, values[next]);
    at(operation.outputs[0])[lane] = total;
  });
}

void Wavefront::branch(Position from) {
  const Block& block = machine_.blocks[from.block];
  const Word* selector = at(block.selector);
  Mask remaining = from.lanes;
  for (const Edge& edge : block.edges) {
    Mask taking = remaining;
    if (&edge != &block.edges.back()) {
      const Word value = *at(edge.value);
      forEachLane(remaining, [&](unsigned lane) { taking ^= Mask{selector[lane] != value} << lane; });
    }
    if (taking == 0) continue;
    follow(edge, taking);
    if ((remaining &= ~taking) == 0 && taking == from.lanes) return;
  }
  if (block.edges.empty()) return;

  // Several cases of a switch may lead to one block, and those lanes have not parted.
  bool parted = false;
  for (const Position& position : ready_) {
    const Mask together = position.lanes & from.lanes;
    if (together == 0 || together == from.lanes) continue;
    parted = true;
    forEachLane(together, [&](unsigned lane) {
      forEachLane(from.lanes & ~together, [&](unsigned other) { partedAt_[lane * items_ + other] = from.block; });
    });
  }
  machine_.tally.add(from.block, kDiverged, parted);
}

void Wavefront::follow(const Edge& edge, Mask lanes) {
  for (size_t move = 0; move < edge.moves.size(); move += 2) {
    Word* to = at(edge.moves[move]);
    const Word* from = at(edge.moves[move + 1]);
    forEachLane(lanes, [&](unsigned lane) { to[lane] = from[lane]; });
  }
  auto later = ready_.end();
  while (later != ready_.begin() && later[-1].block < edge.target) --later;
  if (later != ready_.begin() && later[-1].block == edge.target) {
    later[-1].lanes |= lanes;
  } else {
    ready_.insert(later, {edge.target, lanes});
  }
}

void Wavefront::chargeIdleLanes(Mask active, unsigned vectorInstructions) {
  const uint32_t* partedFromActive = &partedAt_[std::countr_zero(active) * items_];
  forEachLane(lowBits(items_) & ~active,
              [&](unsigned idle) { machine_.tally.add(partedFromActive[idle], kIdleLanes, vectorInstructions); });
}

}  // namespace zescope::mix
