#include "simulator/compute/translate.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "common/raw_clock.h"
#include "simulator/device/machine.h"

namespace zescope::sim {
namespace {

// Times are the CPU's own. Places are imagined: work-groups are dealt out to the cores in turn.
constexpr char kIntrinsics[] = R"(
#define FUNCTION __attribute__((overloadable, always_inline))
#define HELPER static __attribute__((always_inline))
#define CORES (SLICES * CORES_PER_SLICE)
#define SLOTS (EUS_PER_CORE * THREADS_PER_EU)

HELPER uint items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
HELPER uint item(void) {
  return get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}
HELPER ulong group(void) {
  return get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
}

FUNCTION uint get_max_sub_group_size(void) { return WIDTH; }
FUNCTION uint get_num_sub_groups(void) { return (items() + WIDTH - 1) / WIDTH; }
FUNCTION uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }
FUNCTION uint get_sub_group_id(void) { return item() / WIDTH; }
FUNCTION uint get_sub_group_local_id(void) { return item() % WIDTH; }
FUNCTION uint get_sub_group_size(void) { return min(items() - get_sub_group_id() * WIDTH, (uint)WIDTH); }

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
FUNCTION uint intel_get_dual_subslice_id(void) { return core() % CORES_PER_SLICE; }
FUNCTION uint intel_get_subslice_id(void) { return slot() % EUS_PER_CORE / 8; }
FUNCTION uint intel_get_eu_id(void) { return slot() % 8; }
FUNCTION uint intel_get_eu_thread_id(void) { return slot() / EUS_PER_CORE; }
FUNCTION void intel_eu_thread_pause(uint n) {
  const ulong until = intel_get_cycle_counter() + 32ul * n;
  while (intel_get_cycle_counter() < until) {}
}
)";

// $1 is the folder and $2 the LLVM version. The optimising is left to PoCL.
constexpr char kScript[] = R"(
cd "$1" && exec >log 2>&1
version=$2
tool() { name=$1; shift; if command -v "$name-$version" >/dev/null; then "$name-$version" "$@"; else "$name" "$@"; fi; }
tool llvm-spirv -r --spirv-target-env=CL1.2 module.spv -o module.bc &&
tool clang -x cl -cl-std=CL1.2 -target spir64 -Xclang -no-opaque-pointers -Xclang -disable-llvm-passes \
  -c -emit-llvm intrinsics.cl -o intrinsics.bc &&
tool llvm-link --suppress-warnings --only-needed module.bc intrinsics.bc -o linked.bc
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

std::string intrinsicsFor(uint32_t width) {
  static const long cycles = cyclesIn256();
  const auto define = [](const char* name, long value) {
    return std::string("#define ") + name + " " + std::to_string(value) + "\n";
  };
  return define("WIDTH", width) + define("SLICES", model().slices) + define("CORES_PER_SLICE", model().coresPerSlice) +
         define("EUS_PER_CORE", model().eusPerCore) + define("THREADS_PER_EU", model().threadsPerEu) +
         define("CYCLES_IN_256", cycles) + kIntrinsics;
}

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "zescope-module-XXXXXX") {
    if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make the folder " + path_);
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const char* path() const { return path_.c_str(); }
  void write(const char* name, std::string_view content) const { std::ofstream(path_ + "/" + name) << content; }
  std::string read(const char* name) const {
    std::ifstream file(path_ + "/" + name);
    return {std::istreambuf_iterator(file), {}};
  }

 private:
  std::string path_;
};

}  // namespace

std::string translate(std::span<const uint8_t> spirv, uint32_t width, const std::string& llvmVersion) {
  const TemporaryFolder folder;
  folder.write("module.spv", {reinterpret_cast<const char*>(spirv.data()), spirv.size()});
  folder.write("intrinsics.cl", intrinsicsFor(width));
  const char* words[] = {"sh", "-c", kScript, "sh", folder.path(), llvmVersion.c_str(), nullptr};
  pid_t child;
  if (posix_spawn(&child, "/bin/sh", nullptr, nullptr, const_cast<char**>(words), environ) == 0) {
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  }
  std::string bitcode = folder.read("linked.bc");
  if (!bitcode.empty()) return bitcode;
  throw std::runtime_error("it could not translate the module, which takes llvm-spirv, clang and llvm-link " +
                           llvmVersion + ":\n" + folder.read("log"));
}

}  // namespace zescope::sim
