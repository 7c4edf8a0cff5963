#include "mix/execute.h"

#include "mix/wavefront.h"

namespace zescope::mix {
namespace {

// Starting a work-item takes about as long as this many operations.
constexpr uint64_t kStepsPerItem = 4;

// Lets all that wait go on, even if they are not the whole group. Returns whether any did.
bool passBarrier(Machine& machine, std::vector<Wavefront>& wavefronts) {
  const auto first = std::ranges::find_if(wavefronts, [](const Wavefront& one) { return !one.waiting().empty(); });
  if (first == wavefronts.end()) return false;
  const auto [at, lanes] = first->waiting().front();
  size_t arrived = 0;
  for (const Wavefront& wavefront : wavefronts) {
    for (const Position& position : wavefront.waiting())
      arrived += position.block == at ? std::popcount(position.lanes) : 0;
  }
  if (arrived < machine.published.size()) machine.faults.report({"barrier", at, first->itemOf(lanes)});

  const Block& block = machine.blocks[at];
  const Word selector = first->read(block.selector, lanes);
  if (block.ending == Ending::kAwaitCopies) {
    machine.memory.finishGroupCopies(static_cast<uint32_t>(selector));
    machine.races.groupBarrier(~Word{0});
  } else {
    machine.races.groupBarrier(selector);
  }
  for (Wavefront& wavefront : wavefronts) wavefront.release();
  return true;
}

}  // namespace

Outcome execute(const Request& request) {
  Sampler sampler(request.groups, request.budget);
  Outcome outcome{Tally(request.blocks.size(), request.sites.size(), sampler.strata(), request.banks)};
  Races races(outcome.faults, request.width);
  Memory memory(request.objects, request.sites, outcome.tally, races, outcome.faults, request.fillPage);
  Machine machine{request.blocks,
                  request.width,
                  outcome.faults,
                  outcome.tally,
                  races,
                  memory,
                  std::vector<Word>(request.groupItems)};
  std::vector<Wavefront> wavefronts;
  for (uint32_t first = 0; first < request.groupItems; first += request.width) {
    const unsigned items = std::min(request.width, request.groupItems - first);
    wavefronts.emplace_back(machine, first, items, request.registers, request.constants);
  }

  const auto [across, down, deep] = request.groups;
  const auto total = static_cast<double>(across * down * deep);
  while (const auto pick = sampler.next(static_cast<double>(machine.steps))) {
    machine.group = pick->group;
    const auto group = static_cast<uint32_t>(pick->group[0] + across * (pick->group[1] + down * pick->group[2]));
    outcome.tally.countInto(pick->stratum);
    memory.clearLocal();
    races.beginGroup(group, request.groupItems);
    for (Wavefront& wavefront : wavefronts) wavefront.start(group);
    do {
      for (Wavefront& wavefront : wavefronts) wavefront.run();
    } while (passBarrier(machine, wavefronts));
    races.endGroup();
    machine.steps += request.groupItems * kStepsPerItem;
    request.onProgress(
        std::max(static_cast<double>(machine.steps) / request.budget, static_cast<double>(sampler.picked()) / total));
  }
  outcome.weights = sampler.weights();
  outcome.groupsExecuted = sampler.picked();
  outcome.groupsRaceChecked = races.groupsChecked();
  return outcome;
}

}  // namespace zescope::mix
