#pragma once

#include "polling/sensor.h"

namespace zescope::polling {

// Turns an energy counter, which may wrap, start again or step back and return, into power and a total that only grows.
class EnergyMeter {
 public:
  // Watts and joules, given microjoules and microseconds.
  Values next(uint64_t count, uint64_t timestamp);

 private:
  struct Sample {
    uint64_t count;
    uint64_t timestamp;
    double total = 0;
  };

  // The microjoules between two samples, unless no GPU could have used them.
  std::optional<double> usedBetween(const Sample& from, const Sample& to) const;

  std::optional<Sample> last_;
  // The last sample before a step that made no sense, while the counter may yet come back from it.
  std::optional<Sample> beforeStep_;
  // By how many microjoules that step fell short.
  double shortfall_ = 0;
  double watts_ = 0;
};

}  // namespace zescope::polling
