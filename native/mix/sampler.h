#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace zescope::mix {

using Triple = std::array<uint64_t, 3>;

// Chooses work-groups until they run out or the budget does. Along each dimension the first, the inner and the last
// groups are strata of their own, since edges behave differently and must not stand for the interior.
class Sampler {
 public:
  struct Pick {
    Triple group;
    size_t stratum;
  };

  // The budget is in whatever unit `next` is told of.
  Sampler(Triple groups, double budget);

  // `spent` is the cost of all the picks so far.
  std::optional<Pick> next(double spent);

  size_t strata() const { return strata_.size(); }
  uint64_t picked() const { return picked_; }
  // For each stratum, how many of the launch's groups each of its picks stands for.
  std::vector<double> weights() const;

 private:
  enum class Part { kFirst, kInner, kLast };

  struct Stratum {
    std::array<Part, 3> parts;
    Triple start;
    Triple extent;
    uint64_t picked = 0;

    uint64_t size() const { return extent[0] * extent[1] * extent[2]; }
    Triple take();
    int distanceTo(const Stratum& other) const;
  };

  std::vector<Stratum> strata_;
  double budget_;
  uint64_t picked_ = 0;
};

}  // namespace zescope::mix
