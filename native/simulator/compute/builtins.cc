#include "simulator/compute/builtins.h"

#include <unistd.h>

#include <cmath>

#include "common/raw_clock.h"
#include "simulator/driver/driver.h"

namespace zescope::sim {
namespace {

constexpr char kMacros[] = R"(
#define FUNCTION __attribute__((overloadable, always_inline))
#define HELPER static __attribute__((always_inline))
)";

// C and not OpenCL C, which allows __local variables only in kernels.
constexpr char kPrelude[] = R"(
typedef unsigned int uint;
typedef unsigned long ulong;
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ADD(a, b) ((a) + (b))
__attribute__((overloadable, const)) ulong get_local_id(uint), get_local_size(uint), get_group_id(uint), get_num_groups(uint);
__attribute__((overloadable, convergent, noduplicate)) void barrier(uint);

HELPER uint items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
HELPER uint item(void) {
  return get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}
)";

constexpr char kSubGroupIds[] = R"(
FUNCTION uint get_max_sub_group_size(void) { return WIDTH; }
FUNCTION uint get_num_sub_groups(void) { return (items() + WIDTH - 1) / WIDTH; }
FUNCTION uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }
FUNCTION uint get_sub_group_id(void) { return item() / WIDTH; }
FUNCTION uint get_sub_group_local_id(void) { return item() % WIDTH; }
FUNCTION uint get_sub_group_size(void) { return MIN(items() - get_sub_group_id() * WIDTH, WIDTH); }
)";

// C and OpenCL C alike. Times are the CPU's own. Places are imagined: work-groups are dealt out to the cores in turn.
constexpr char kIntrinsics[] = R"(
#define CORES (SLICES * CORES_PER_SLICE)
#define SLOTS (EUS_PER_CORE * THREADS_PER_EU)

HELPER ulong group(void) {
  return get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
}

HELPER uint core(void) { return group() % CORES; }
HELPER uint slot(void) {
  const uint threads = get_num_sub_groups();
  return group() / CORES % (SLOTS / threads) * threads + get_sub_group_id();
}

FUNCTION ulong intel_get_cycle_counter(void) { return (ulong)__builtin_readcyclecounter() * CYCLES_IN_256 >> 8; }
FUNCTION uint intel_get_active_channel_mask(void) { return (1ul << get_sub_group_size()) - 1; }
FUNCTION uint intel_get_control_register(uint number) { return number == 0 ? 0x4c0 : 0; }
FUNCTION uint intel_get_hw_thread_id(void) { return core() * SLOTS + slot(); }
FUNCTION uint intel_get_slice_id(void) { return core() / CORES_PER_SLICE; }
#if XE2
// From Xe2 on this is a register that nothing has written, so it holds whatever the thread's last code left there.
FUNCTION uint intel_get_dual_subslice_id(void) { return (group() * SLOTS + slot() + 1) * 0x9e3779b97f4a7c15ul >> 32; }
FUNCTION uint intel_get_subslice_id(void) { return core() % CORES_PER_SLICE; }
#else
FUNCTION uint intel_get_dual_subslice_id(void) { return core() % CORES_PER_SLICE; }
FUNCTION uint intel_get_subslice_id(void) { return slot() % EUS_PER_CORE / 8; }
#endif
FUNCTION uint intel_get_eu_id(void) { return slot() % 8; }
FUNCTION uint intel_get_eu_thread_id(void) { return slot() / EUS_PER_CORE; }
FUNCTION void intel_eu_thread_pause(uint n) {
  const ulong until = intel_get_cycle_counter() + 32ul * n;
  while (intel_get_cycle_counter() < until) {}
}
)";

// Work-items meet at barriers, and pass their values through local memory.
constexpr char kCollectives[] = R"(
#define MEET barrier(1)
#define FOLD(T, name, OP, identity) \
  HELPER T name##_##T(T x, int which) { \
    shared_##T[item()] = x; \
    MEET; \
    if (item() == 0) for (uint i = 1; i < items(); i++) shared_##T[i] = OP(shared_##T[i - 1], shared_##T[i]); \
    MEET; \
    const T result = which < 0 ? identity : shared_##T[which]; \
    MEET; \
    return result; \
  } \
  FUNCTION T work_group_reduce_##name(T x) { return name##_##T(x, items() - 1); } \
  FUNCTION T work_group_scan_inclusive_##name(T x) { return name##_##T(x, item()); } \
  FUNCTION T work_group_scan_exclusive_##name(T x) { return name##_##T(x, item() - 1); }
#define COLLECTIVES(T, lowest, highest) \
  static __attribute__((opencl_local, loader_uninitialized)) T shared_##T[MAX_ITEMS]; \
  FOLD(T, add, ADD, 0) FOLD(T, min, MIN, highest) FOLD(T, max, MAX, lowest) \
  FUNCTION T work_group_broadcast(T value, ulong x, ulong y, ulong z) { \
    if (get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == z) shared_##T[0] = value; \
    MEET; \
    const T result = shared_##T[0]; \
    MEET; \
    return result; \
  } \
  FUNCTION T work_group_broadcast(T value, ulong x, ulong y) { return work_group_broadcast(value, x, y, 0); } \
  FUNCTION T work_group_broadcast(T value, ulong x) { return work_group_broadcast(value, x, 0, 0); }
COLLECTIVES(int, -__INT_MAX__ - 1, __INT_MAX__)
COLLECTIVES(uint, 0, ~0u)
COLLECTIVES(long, -__LONG_MAX__ - 1, __LONG_MAX__)
COLLECTIVES(ulong, 0, ~0ul)
COLLECTIVES(float, -__builtin_inff(), __builtin_inff())
COLLECTIVES(double, -__builtin_inf(), __builtin_inf())
FUNCTION int work_group_all(int x) { return work_group_reduce_min(x != 0); }
FUNCTION int work_group_any(int x) { return work_group_reduce_max(x != 0); }
)";

// How many of the GPU's cycles, at its highest clock, pass in 256 of the CPU's counter.
long cyclesIn256() {
#ifdef __x86_64__
  // Each reading is tried a few times, in case the thread is preempted between its two halves.
  const auto read = [] {
    struct {
      uint64_t ns, cycles, blurNs = UINT64_MAX;
    } best;
    for (int attempt = 0; attempt < 5; attempt++) {
      const uint64_t ns = rawClockNs(), cycles = __builtin_ia32_rdtsc(), blurNs = rawClockNs() - ns;
      if (blurNs < best.blurNs) best = {ns, cycles, blurNs};
    }
    return best;
  };
  const auto first = read();
  usleep(2000);
  const auto last = read();
  const double hostMhz =
      1000 * static_cast<double>(last.cycles - first.cycles) / static_cast<double>(last.ns - first.ns);
  return std::lround(256 * model().maxMhz / hostMhz);
#else
  return 256;
#endif
}

std::string define(const char* name, long value) {
  return std::string("#define ") + name + " " + std::to_string(value) + "\n";
}

std::string macros() {
  static const long cycles = cyclesIn256();
  return define("SLICES", model().slices) + define("CORES_PER_SLICE", model().coresPerSlice) +
         define("EUS_PER_CORE", model().eusPerCore) + define("THREADS_PER_EU", model().threadsPerEu) +
         define("XE2", model().family == Family::kBattlemage) + define("CYCLES_IN_256", cycles) + kMacros;
}

}  // namespace

std::string intrinsics() {
  return macros() + kIntrinsics;
}

std::string builtinsFor(uint32_t width) {
  return macros() + define("WIDTH", width) + define("MAX_ITEMS", maxGroupSize()) + kPrelude + kSubGroupIds +
         kIntrinsics + kCollectives;
}

}  // namespace zescope::sim
