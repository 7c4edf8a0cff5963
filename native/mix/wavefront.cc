#include "mix/wavefront.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "mix/internals.h"

namespace zescope::mix {
namespace {

constexpr uint64_t kCyclesBetweenReleases = 8192;

template <typename Visit>
void forEachLane(uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

}  // namespace

Wavefront::Wavefront(Machine& machine, std::span<oclgrind::WorkItem* const> items, uint64_t thread)
    : machine_(machine), partedAt_(items.size() * items.size()), state_{.thread = thread} {
  for (oclgrind::WorkItem* item : items) lanes_.push_back({item, item->getGlobalID()});
}

void Wavefront::run() {
  for (;;) {
    const auto [active, at] = earliest();
    if (active == 0) return;
    const Site& site = machine_.schedule.sites[at];
    if (site.kind == Kind::kLoopEnd) {
      moveTo(site.targets.front().site, active);
    } else {
      runStraight(active, at);
    }
    if (state_.cycles - releasedAtCycle_ < kCyclesBetweenReleases) continue;
    for (const Lane& lane : lanes_) releaseOldValues(*lane.item);
    releasedAtCycle_ = state_.cycles;
  }
}

std::pair<Wavefront::Mask, uint32_t> Wavefront::earliest() const {
  Mask active = 0;
  uint32_t at = std::numeric_limits<uint32_t>::max();
  for (size_t index = 0; index < lanes_.size(); index++) {
    const Lane& lane = lanes_[index];
    if (lane.next > at || lane.item->getState() != oclgrind::WorkItem::READY) continue;
    if (lane.next < at) active = 0;
    at = lane.next;
    active |= Mask{1} << index;
  }
  return {active, at};
}

// To the end of the block, or to a barrier.
void Wavefront::runStraight(Mask active, uint32_t from) {
  state_.activeLanes = active;
  unsigned vectorInstructions = 0;
  for (uint32_t at = from;; at++) {
    const Site& site = machine_.schedule.sites[at];
    issue(site, active);
    vectorInstructions += site.kind == Kind::kAlu && !site.scalar;
    if (site.kind != Kind::kBarrier && site.kind != Kind::kReturn && site.targets.empty()) continue;
    chargeIdleLanes(active, vectorInstructions);
    return site.targets.empty() ? moveTo(at + 1, active) : follow(site, active);
  }
}

void Wavefront::issue(const Site& site, Mask active) {
  state_.cycles++;
  machine_.running = state_;
  machine_.site = &site;
  forEachLane(active, [&](int index) {
    // Oclgrind ascribes accesses and errors to its current work-item.
    machine_.invocation->switchWorkItem(lanes_[index].globalId);
    lanes_[index].item->step();
  });
  machine_.steps += std::popcount(active);
  machine_.tally.issue(site, std::popcount(active));
}

void Wavefront::follow(const Site& site, Mask active) {
  Mask remaining = active;
  for (const Target& target : site.targets) {
    Mask taking = 0;
    forEachLane(remaining, [&](int index) {
      if (lanes_[index].item->getCurrentBlock() == target.block) taking |= Mask{1} << index;
    });
    moveTo(target.site, taking);
    if (taking == active) return;
    remaining &= ~taking;
    forEachLane(taking, [&](int lane) {
      forEachLane(active & ~taking, [&](int other) { partedAt_[lane * lanes_.size() + other] = site.row; });
    });
  }
  machine_.tally.add(site.row, kDivergentBranches);
}

void Wavefront::chargeIdleLanes(Mask active, unsigned vectorInstructions) {
  const Mask all = ~Mask{0} >> (std::numeric_limits<Mask>::digits - lanes_.size());
  const uint32_t* partedFromActive = &partedAt_[std::countr_zero(active) * lanes_.size()];
  forEachLane(all & ~active,
              [&](int idle) { machine_.tally.add(partedFromActive[idle], kIdleCyclesValu, vectorInstructions); });
}

void Wavefront::moveTo(uint32_t next, Mask lanes) {
  forEachLane(lanes, [&](int index) { lanes_[index].next = next; });
}

}  // namespace zescope::mix
