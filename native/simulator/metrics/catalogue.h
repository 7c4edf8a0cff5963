#pragma once

#include <level_zero/zet_api.h>

#include <string>
#include <vector>

#include "simulator/device/workload.h"

namespace zescope::sim {

// How a value comes from two raw reports.
enum class Formula { kTime, kClocks, kCount, kMeanFrequency, kMean, kTimestamp, kFrequency, kConstant, kReportLost };

struct Metric {
  std::string name;
  std::string description;
  std::string component;
  const char* unit;
  zet_metric_type_t type;
  zet_value_type_t valueType;
  Formula formula;
  // A count or a mean weighs the two counters of one signal. A constant is the first weight.
  Signal signal;
  uint64_t weights[2];

  bool additive() const { return formula <= Formula::kCount; }
  bool averaged() const { return formula == Formula::kMeanFrequency || formula == Formula::kMean; }
};

constexpr uint32_t kOaDomain = 1;
constexpr uint32_t kMertDomain = 2;
constexpr uint32_t kEuStallDomain = 100;

struct MetricSet {
  std::string name;
  std::string description;
  uint32_t domain;
  std::vector<Metric> metrics;
};

// The groups of the file that the environment names, or else the model's own.
const std::vector<MetricSet>& catalogue();
std::vector<MetricSet> builtInCatalogue();

// Catalogue files give no types or units, so these are inferred from the words.
Metric inferMetric(std::string name, std::string description, std::string component);

std::vector<std::string_view> split(std::string_view text, char separator);

// The columns that follow a group's counters.
std::vector<Metric> metadata(bool query);

}  // namespace zescope::sim
