#include "mix/sampler.h"

#include <doctest/doctest.h>

#include <functional>
#include <set>

using namespace zescope::mix;

namespace {

struct Sample {
  std::multiset<Triple> groups;
  double estimate = 0;
};

// Each group costs 1.
Sample sample(Triple groups, double budget, const std::function<double(Triple)>& valueOf) {
  Sampler sampler(groups, budget);
  std::vector<double> sums(sampler.strata());
  Sample result;
  while (const auto pick = sampler.next(static_cast<double>(sampler.picked()))) {
    result.groups.insert(pick->group);
    sums[pick->stratum] += valueOf(pick->group);
  }
  const auto weights = sampler.weights();
  for (size_t i = 0; i < sums.size(); i++) result.estimate += sums[i] * weights[i];
  return result;
}

double one(Triple) {
  return 1;
}

}  // namespace

TEST_CASE("a launch within the budget runs each group once") {
  for (const Triple groups : {Triple{1, 1, 1}, {2, 1, 1}, {3, 1, 1}, {38, 1, 1}, {1, 7, 2}, {6, 5, 4}}) {
    const uint64_t total = groups[0] * groups[1] * groups[2];
    const Sample all = sample(groups, 1000, one);
    CHECK(all.groups.size() == total);
    CHECK(std::set(all.groups.begin(), all.groups.end()).size() == total);
    CHECK(all.estimate == total);
  }
}

TEST_CASE("edges count for themselves alone") {
  // The last column and the last row are a quarter full: (63 + 1/4)^2.
  const auto filled = [](Triple group) { return (group[0] == 63 ? 0.25 : 1) * (group[1] == 63 ? 0.25 : 1); };
  const Sample some = sample({64, 64, 1}, 9, filled);
  CHECK(some.groups.size() == 9);
  CHECK(some.estimate == doctest::Approx(63.25 * 63.25));
}

TEST_CASE("with no budget, the two corners stand for everything") {
  const Sample corners = sample({64, 64, 8}, 0, one);
  CHECK(corners.groups == std::multiset<Triple>{{0, 0, 0}, {63, 63, 7}});
  CHECK(corners.estimate == 64 * 64 * 8);
}

TEST_CASE("a trend and a period across the groups are both estimated") {
  const Sample rising = sample({10'000, 1, 1}, 100, [](Triple group) { return static_cast<double>(group[0]); });
  CHECK(rising.estimate == doctest::Approx(10'000.0 * 9'999 / 2).epsilon(0.02));
  const Sample odd = sample({4096, 1, 1}, 100, [](Triple group) { return static_cast<double>(group[0] % 2); });
  CHECK(odd.estimate == doctest::Approx(2048).epsilon(0.05));
}
