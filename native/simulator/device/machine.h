#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "simulator/device/model.h"
#include "simulator/device/state.h"

namespace zescope::sim {

// The machine that the environment names. The first use maps its state file, and throws if it cannot.
const Model& model();
State& state();

inline const Conditions& conditions() {
  return state().conditions;
}

// Whether the GPU has Xe2's timestamps and stall sampling, by its model or because a test says so.
inline bool isXe2() {
  return model().family == Family::kBattlemage || conditions().xe2;
}

// Excludes all other threads and processes from the state. It nests, and a process' death releases it.
class Lock {
 public:
  Lock();
  ~Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
};

// This process, which is entered in the state at the first use.
Owner self();
Process& ownProcess();

// Releases whatever processes that have died were holding, as the kernel would.
void reapTheDead();

// The entry of a Level Zero function, which is made if there is none.
Call& callNamed(std::string_view name);

// A card's clock, after any jump that a test has asked for at the next start.
Clock clockAtStart(int card, uint64_t startNs);

template <size_t N>
void copyText(char (&target)[N], std::string_view text) {
  target[text.copy(target, N - 1)] = '\0';
}

constexpr uint64_t lowBits(uint64_t value, uint32_t bits) {
  return bits >= 64 ? value : value & ((1ULL << bits) - 1);
}

inline uint64_t ticksToNs(uint64_t ticks) {
  return static_cast<uint64_t>(static_cast<__uint128_t>(ticks) * 1'000'000'000 / model().ticksPerSecond);
}

}  // namespace zescope::sim
