// `traced-opencl-program cpu|gpu SCENE...` runs scenes on the first device of that type. A number is the count of
// the scenes after it. For each command on a profiling queue, it prints its own event's times as a line of JSON.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "common/raw_clock.h"
#include "itt/testing/range.h"

namespace {

using zescope::rawClockNs;
using zescope::itt::Range;

constexpr size_t kItems = 1024, kBytes = kItems * sizeof(float), kGroup = 32;
constexpr auto kSource = R"(
  kernel void multiply(global float* cells, int rounds) {
    float a = cells[get_global_id(0)], b = a + 1, c = a + 2, d = a + 3;
    for (int round = 0; round < rounds; round++) a = a * b + c, b = b * c + d, c = c * d + a, d = d * a + b;
    cells[get_global_id(0)] = rounds ? a + b + c + d : a + 1;
  })";

cl_device_id device;
cl_context context;
cl_program program;
int count = 1;

void check(cl_int status, int line = __builtin_LINE()) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "program.cc:%d got the error %d\n", line, status);
  std::_Exit(99);
}

template <typename Value, typename Query, typename Object>
long long ask(Query query, Object object, cl_uint property) {
  Value value{};
  const cl_int status = query(object, property, sizeof value, &value, nullptr);
  return status == CL_SUCCESS ? static_cast<long long>(value) : status;
}

// A queue, with a buffer of zeros and a kernel that works on it.
struct Work {
  explicit Work(cl_command_queue_properties bits = 0, size_t items = kItems)
      : items(items), queue(clCreateCommandQueue(context, device, bits, nullptr)) {
    std::vector<float> zeros(items);
    cells = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, items * sizeof(float), zeros.data(), nullptr);
    check(clSetKernelArg(kernel, 0, sizeof cells, &cells));
  }
  ~Work() {
    check(clReleaseKernel(kernel));
    check(clReleaseMemObject(cells));
    check(clReleaseCommandQueue(queue));
  }

  void launch(cl_event* event = nullptr, int rounds = 0, cl_event after = nullptr) {
    check(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &kGroup, after != nullptr, after ? &after : nullptr,
                                 event));
  }

  float first() {
    float value;
    check(clEnqueueReadBuffer(queue, cells, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
    return value;
  }

  size_t items;
  cl_command_queue queue;
  cl_kernel kernel = clCreateKernel(program, "multiply", nullptr);
  cl_mem cells;
};

// Commands whose times are printed, with two moments of the host's clock that they lie between.
class Timed {
 public:
  cl_event* next() { return &commands_.emplace_back(rawClockNs(), nullptr).second; }

  void finish(cl_command_queue queue) {
    check(clFinish(queue));
    const unsigned long long afterNs = rawClockNs();
    for (const auto& [beforeNs, event] : commands_) {
      const auto at = [event = event](cl_uint moment) { return ask<cl_ulong>(clGetEventProfilingInfo, event, moment); };
      std::printf(R"({"beforeNs":"%llu","afterNs":"%llu","startNs":"%lld","endNs":"%lld"})"
                  "\n",
                  beforeNs, afterNs, at(CL_PROFILING_COMMAND_START), at(CL_PROFILING_COMMAND_END));
      check(clReleaseEvent(event));
    }
    commands_.clear();
  }

 private:
  std::vector<std::pair<unsigned long long, cl_event>> commands_;
};

void commands() {
  Work work(CL_QUEUE_PROFILING_ENABLE);
  const cl_command_queue queue = work.queue;
  const cl_mem other = clCreateBuffer(context, 0, 2 * kBytes, nullptr, nullptr);
  const cl_mem pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, kBytes, nullptr, nullptr);
  std::vector<float> host(kItems);
  const size_t origin[3] = {}, region[3] = {16, 4, 2};
  Timed timed;
  check(clEnqueueWriteBuffer(queue, work.cells, CL_FALSE, 0, kBytes, host.data(), 0, nullptr, timed.next()));
  work.launch(timed.next());
  check(clEnqueueNDRangeKernel(queue, work.kernel, 1, nullptr, &kItems, nullptr, 0, nullptr, timed.next()));
  check(clEnqueueFillBuffer(queue, other, host.data(), 4, 0, 2 * kBytes, 0, nullptr, timed.next()));
  check(clEnqueueCopyBuffer(queue, work.cells, other, 0, 0, kBytes, 0, nullptr, timed.next()));
  void* mapped = clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_WRITE, 0, kBytes, 0, nullptr, timed.next(), nullptr);
  check(clEnqueueReadBuffer(queue, other, CL_TRUE, 0, 512, mapped, 0, nullptr, timed.next()));
  check(clEnqueueUnmapMemObject(queue, pinned, mapped, 0, nullptr, timed.next()));
  check(clEnqueueReadBufferRect(queue, other, CL_TRUE, origin, origin, region, 0, 0, 0, 0, host.data(), 0, nullptr,
                                timed.next()));
  timed.finish(queue);
  for (const cl_mem buffer : {other, pinned}) check(clReleaseMemObject(buffer));
}

// Everything that it prints must be the same with the tracer and without.
void observed() {
  const auto show = [](const char* what, long long value) { std::printf("%s %lld\n", what, value); };
  const cl_queue_properties empty[] = {0}, plain[] = {CL_QUEUE_PROPERTIES, 0, 0}, wrong[] = {12345, 1, 0};
  for (const cl_queue_properties* list : {static_cast<const cl_queue_properties*>(nullptr), empty, plain, wrong}) {
    cl_int status;
    const cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, list, &status);
    show("created", status);
    if (!queue) continue;
    cl_queue_properties given[5] = {};
    size_t size = 0;
    show("listed", clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof given, given, &size));
    for (size_t at = 0; at < size / sizeof *given; at++) show("property", given[at]);
    check(clReleaseCommandQueue(queue));
  }
  Work work;
  show("bits", ask<cl_ulong>(clGetCommandQueueInfo, work.queue, CL_QUEUE_PROPERTIES));
  const cl_event gate = clCreateUserEvent(context, nullptr);
  cl_event event = nullptr;
  show("refused", clEnqueueNDRangeKernel(work.queue, work.kernel, 4, nullptr, &kItems, nullptr, 0, nullptr, &event));
  show("event of the refused", event != nullptr);
  work.launch(&event, 0, gate);
  show("references", ask<cl_uint>(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT));
  show("type", ask<cl_uint>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clWaitForEvents(1, &event));
  show("start", ask<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START));
  show("result", work.first());
}

void threads() {
  std::vector<std::jthread> all;
  for (int thread = 0; thread < 4; thread++) {
    all.emplace_back([] {
      Work work;
      for (int launch = 0; launch < count; launch++) work.launch();
      check(work.first() != count);
    });
  }
}

// The first launch never starts, and the process dies as soon as it has seen the others end.
void crash() {
  Work work(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), other;
  check(clSetKernelArg(other.kernel, 1, sizeof count, &count));
  const cl_event gate = clCreateUserEvent(context, nullptr);
  check(clEnqueueNDRangeKernel(work.queue, other.kernel, 1, nullptr, &kItems, &kGroup, 1, &gate, nullptr));
  std::vector<cl_event> events(count);
  for (cl_event& event : events) work.launch(&event);
  check(clWaitForEvents(count, events.data()));
  std::raise(SIGKILL);
}

// Each step loads the device, runs short kernels one at a time, and then leaves it idle for 300 ms.
void steps() {
  const size_t units = ask<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
  const bool isGpu = ask<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
  Work heavy(CL_QUEUE_PROFILING_ENABLE, units * (isGpu ? 65'536 : 1024)), light(CL_QUEUE_PROFILING_ENABLE);
  Timed timed;
  for (int step = 0; step < count; step++) {
    const Range whole("step");
    {
      const Range range("compute");
      for (int launch = 0; launch < 100; launch++) heavy.launch(timed.next(), isGpu ? 5000 : 100);
      timed.finish(heavy.queue);
    }
    for (int launch = 0; launch < 100; launch++) {
      light.launch(timed.next());
      timed.finish(light.queue);
    }
    const Range range("load_batch");
    usleep(300'000);
  }
}

// What tracing costs most: launches that do next to nothing, on a queue with no profiling.
void launches() {
  Work work;
  work.launch();
  check(clFinish(work.queue));
  const uint64_t startNs = rawClockNs();
  for (int launch = 0; launch < count; launch++) work.launch();
  check(work.first() != count + 1);
  std::printf("%.0f\n", static_cast<double>(rawClockNs() - startNs));
}

}  // namespace

int main(int, char** arguments) {
  cl_platform_id platforms[8];
  cl_uint platformCount = 0;
  check(clGetPlatformIDs(8, platforms, &platformCount));
  const cl_device_type type = arguments[1] == std::string("gpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
  for (cl_uint at = 0; at < platformCount && !device; at++) clGetDeviceIDs(platforms[at], type, 1, &device, nullptr);
  cl_int status;
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status);
  const char* source = kSource;
  program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));

  const std::map<std::string, void (*)()> scenes = {{"commands", commands},
                                                    {"observed", observed},
                                                    {"threads", threads},
                                                    {"crash", crash},
                                                    {"steps", steps},
                                                    {"launches", launches},
                                                    {"await-input", [] { std::getchar(); }}};
  for (char** scene = arguments + 2; *scene; scene++) {
    if (std::atoi(*scene))
      count = std::atoi(*scene);
    else
      scenes.at (*scene)();
  }
}
