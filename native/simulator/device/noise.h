#pragma once

#include <cstdint>

namespace zescope::sim {

// Well-mixed bits that depend only on `key` (the SplitMix64 finaliser).
constexpr uint64_t scramble(uint64_t key) {
  key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
  key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
  return key ^ (key >> 31);
}

// From -1 to 1.
constexpr double noise(uint64_t key) {
  return static_cast<double>(scramble(key + 0x9e3779b97f4a7c15) >> 11) / (1ULL << 52) - 1;
}

// Noise that glides to a new value every `stepNs`.
constexpr double wander(uint64_t seed, uint64_t ns, uint64_t stepNs) {
  const uint64_t step = ns / stepNs + (seed << 40);
  const double part = static_cast<double>(ns % stepNs) / static_cast<double>(stepNs);
  return noise(step) * (1 - part) + noise(step + 1) * part;
}

}  // namespace zescope::sim
