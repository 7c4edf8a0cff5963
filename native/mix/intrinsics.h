#pragma once

#include <cstdint>

namespace zescope::mix {

// What Intel's intrinsics tell the wavefront that is running. The model has one execution unit.
struct ThreadState {
  // One for each instruction that the wavefront has stepped through.
  uint64_t cycles = 0;
  uint64_t activeLanes = 0;
  // Its place in the work-group.
  uint64_t thread = 0;
};

// Teaches Oclgrind the intrinsics, which answer from `state`. Call it before a kernel is created.
void defineIntrinsics(ThreadState& state);

}  // namespace zescope::mix
