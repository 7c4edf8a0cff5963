// `causes NAME` runs a loop that loses its GPU's time in one planted way, with ITT ranges around its parts.
// Over the stand-in, a kernel takes a time for each of its work-groups.

#include <ittnotify.h>
#include <unistd.h>

#include <map>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

struct Layer {
  void operator()(sycl::nd_item<1> item) const { values[item.get_local_id(0)] *= 0.5f; }
  float* values;
};

// Enough arithmetic that the driver takes long to build it, which it does at the first launch.
struct Unrolled {
  void operator()(sycl::nd_item<1> item) const {
    float value = values[item.get_local_id(0)];
#pragma unroll
    for (int term = 1; term <= 100; term++) value = sycl::sin(value * term) + values[term];
    values[item.get_local_id(0)] = value;
  }
  float* values;
};

// More values are live at once than 16 work-items have registers for.
struct Spilling {
  [[sycl::reqd_sub_group_size(16)]] void operator()(sycl::nd_item<1> item) const {
    constexpr int kLive = 300;
    float live[kLive], *own = values + item.get_local_id(0) * kLive;
#pragma unroll
    for (int at = 0; at < kLive; at++) live[at] = own[at];
    for (int round = 0; round < values[0]; round++) {
#pragma unroll
      for (int at = 0; at < kLive; at++) live[at] *= live[(at + 7) % kLive];
    }
#pragma unroll
    for (int at = 0; at < kLive; at++) own[at] = live[at];
  }
  float* values;
};

namespace {

constexpr int kSteps = 4;
constexpr size_t kGroup = 128, kBatchBytes = 64 << 20;

class Range {
 public:
  explicit Range(const char* name) {
    __itt_task_begin(domain_, __itt_null, __itt_null, __itt_string_handle_create(name));
  }
  ~Range() { __itt_task_end(domain_); }

 private:
  __itt_domain* domain_ = __itt_domain_create("causes");
};

struct Loop {
  template <typename Kernel = Layer>
  void forward(int layers, size_t groups) {
    const Range range("forward");
    for (int layer = 0; layer < layers; layer++)
      queue.parallel_for(sycl::nd_range<1>(groups * kGroup, kGroup), Kernel{values});
  }

  sycl::queue queue{sycl::property::queue::in_order{}};
  float* values = sycl::malloc_device<float>(kBatchBytes / sizeof(float), queue);
  std::vector<char> batch = std::vector<char>(kBatchBytes);
};

const std::map<std::string, void (*)(Loop&)> kStepsByName = {
    {"healthy", [](Loop& loop) { loop.forward(4, 100'000); }},
    {"slow-input",
     [](Loop& loop) {
       {
         const Range range("load_batch");
         usleep(150'000);
       }
       loop.forward(4, 10'000);
     }},
    {"tiny-kernels", [](Loop& loop) { loop.forward(250, 1); }},
    {"needless-wait",
     [](Loop& loop) {
       for (int iteration = 0; iteration < 50; iteration++) {
         const Range range("check_converged");
         loop.queue.parallel_for(sycl::nd_range<1>(20 * kGroup, kGroup), Layer{loop.values}).wait();
       }
     }},
    {"pageable-copy",
     [](Loop& loop) {
       {
         const Range range("to_device");
         loop.queue.memcpy(loop.values, loop.batch.data(), kBatchBytes);
       }
       loop.forward(2, 10'000);
     }},
    {"long-build", [](Loop& loop) { loop.forward<Unrolled>(2, 10'000); }},
    {"spills", [](Loop& loop) { loop.forward<Spilling>(2, 10'000); }},
};

}  // namespace

int main(int, char** arguments) {
  // As PyTorch's profiler does, it leaves the start-up out.
  __itt_pause();
  Loop loop;
  loop.forward(2, 1);
  loop.queue.memcpy(loop.values, loop.batch.data(), 1 << 20).wait();
  // The two clocks agree only so well, and the copy must be seen to end within the pause.
  usleep(50'000);
  __itt_resume();
  for (int step = 0; step < kSteps; step++) {
    const Range range("step");
    kStepsByName.at(arguments[1])(loop);
  }
  loop.queue.wait();
}
