#pragma once

#include <functional>
#include <vector>

#include "mix/memory.h"
#include "mix/sampler.h"

namespace zescope::mix {

struct Request {
  std::vector<Block> blocks;
  uint32_t registers;
  std::span<const Word> constants;
  // The kernel works on their very bytes. The first is where a null pointer leads.
  std::vector<Object> objects;
  std::vector<Site> sites;
  Triple groups;
  uint32_t groupItems;
  unsigned width;
  unsigned banks;
  // Work-groups are sampled once about this many operations have been carried out, over all lanes.
  double budget;
  // Told the fraction done.
  std::function<void(double)> onProgress;
  FillPage fillPage;
};

struct Outcome {
  Tally tally;
  // How many of the launch's groups each one that ran stands for, by stratum.
  std::vector<double> weights;
  Faults faults;
  uint64_t groupsExecuted = 0;
  uint64_t groupsRaceChecked = 0;
};

// Runs a launch's work-groups one by one, each sub-group in lockstep.
Outcome execute(const Request& request);

}  // namespace zescope::mix
