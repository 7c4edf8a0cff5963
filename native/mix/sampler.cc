#include "mix/sampler.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace zescope::mix {
namespace {

// The first and the last group run whatever they cost.
constexpr uint64_t kCorners = 2;
// Reaching every stratum is worth going this far over the budget.
constexpr double kEdgeAllowance = 1.5;

// Stepping by this visits every index once, evenly spread at every point on the way.
uint64_t goldenStride(uint64_t size) {
  auto stride = static_cast<uint64_t>(static_cast<double>(size) / std::numbers::phi);
  while (std::gcd(stride, size) != 1) stride++;
  return stride;
}

}  // namespace

Triple Sampler::Stratum::take() {
  const uint64_t middle = extent[0] / 2 + extent[0] * (extent[1] / 2 + extent[1] * (extent[2] / 2));
  const auto index = static_cast<uint64_t>((middle + __uint128_t{picked++} * goldenStride(size())) % size());
  return {start[0] + index % extent[0], start[1] + index / extent[0] % extent[1],
          start[2] + index / extent[0] / extent[1]};
}

// A last group is often partly empty, so a first group is more like an inner one than either is like it.
int Sampler::Stratum::distanceTo(const Stratum& other) const {
  int distance = 0;
  for (size_t axis = 0; axis < 3; axis++) {
    if (parts[axis] == other.parts[axis]) continue;
    distance += parts[axis] == Part::kLast || other.parts[axis] == Part::kLast ? 4 : 1;
  }
  return distance;
}

Sampler::Sampler(Triple groups, double budget) : strata_(1), budget_(budget) {
  for (size_t axis = 0; axis < 3; axis++) {
    std::vector<Stratum> split;
    const auto add = [&](Part part, uint64_t start, uint64_t extent) {
      for (Stratum stratum : strata_) {
        stratum.parts[axis] = part;
        stratum.start[axis] = start;
        stratum.extent[axis] = extent;
        split.push_back(stratum);
      }
    };
    add(Part::kFirst, 0, 1);
    if (groups[axis] > 2) add(Part::kInner, 1, groups[axis] - 2);
    if (groups[axis] > 1) add(Part::kLast, groups[axis] - 1, 1);
    strata_ = split;
  }
  if (strata_.size() <= kCorners) return;
  std::swap(strata_[1], strata_.back());
  std::stable_sort(strata_.begin() + kCorners, strata_.end(),
                   [](const Stratum& a, const Stratum& b) { return a.size() > b.size(); });
}

std::optional<Sampler::Pick> Sampler::next(double spent) {
  const bool covering = picked_ < strata_.size();
  const double afterOneMore = picked_ < kCorners ? 0 : spent + spent / static_cast<double>(picked_);
  if (afterOneMore > budget_ * (covering ? kEdgeAllowance : 1)) return std::nullopt;

  const auto thinner = [](const Stratum& a, const Stratum& b) { return a.picked * b.size() < b.picked * a.size(); };
  const auto chosen = std::min_element(strata_.begin(), strata_.end(), thinner);
  if (chosen->picked == chosen->size()) return std::nullopt;
  picked_++;
  return Pick{chosen->take(), static_cast<size_t>(chosen - strata_.begin())};
}

std::vector<double> Sampler::weights() const {
  std::vector<double> weights(strata_.size());
  // Strata are first visited in order, so those with picks come first.
  const auto visitedEnd = strata_.begin() + static_cast<ptrdiff_t>(std::min<uint64_t>(picked_, strata_.size()));
  for (const Stratum& stratum : strata_) {
    const auto nearest = std::min_element(strata_.begin(), visitedEnd, [&](const Stratum& a, const Stratum& b) {
      return a.distanceTo(stratum) < b.distanceTo(stratum);
    });
    weights[nearest - strata_.begin()] += static_cast<double>(stratum.size()) / static_cast<double>(nearest->picked);
  }
  return weights;
}

}  // namespace zescope::mix
