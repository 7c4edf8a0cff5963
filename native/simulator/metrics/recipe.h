#pragma once

// What the built-in catalogues are written in.

#include <span>

#include "simulator/metrics/catalogue.h"

namespace zescope::sim {

struct Definition {
  const char* name;
  const char* component;
  const char* description;
};

struct Recipe {
  const char* name;
  const char* description;
  // Names, where a trailing * stands for every metric that starts so.
  const char* metrics;
  uint32_t domain = kOaDomain;
};

// The metrics that Xe2 has and the earlier models lack, and its groups.
std::span<const Definition> xe2Definitions();
std::span<const Recipe> xe2Groups();

}  // namespace zescope::sim
