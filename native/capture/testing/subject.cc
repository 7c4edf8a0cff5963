// An OpenCL program for the tests to capture. It runs the scenes that its arguments name, each on a thread of its
// own, and then prints a sum for each. It expects include/gain.h in its working folder.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr size_t kItems = 256;
constexpr size_t kBytes = kItems * sizeof(int);
constexpr size_t kGroup = 16;

cl_device_id device;
cl_context context;

void require(bool condition, int line = __builtin_LINE()) {
  if (condition) return;
  std::fprintf(stderr, "subject.cc:%d failed\n", line);
  std::_Exit(99);
}

void check(cl_int status, int line = __builtin_LINE()) {
  require(status == CL_SUCCESS, line);
}

void openCpu() {
  cl_platform_id platforms[8];
  cl_uint count = 0;
  check(clGetPlatformIDs(8, platforms, &count));
  for (cl_uint at = 0; at < count && !device; at++)
    clGetDeviceIDs(platforms[at], CL_DEVICE_TYPE_CPU, 1, &device, nullptr);
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  require(context);
}

cl_command_queue newQueue(cl_command_queue_properties properties = 0) {
  return clCreateCommandQueue(context, device, properties, nullptr);
}

cl_program programFrom(const char* source) {
  return clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
}

cl_program built(cl_program program, const char* options = "") {
  check(clBuildProgram(program, 1, &device, options, nullptr, nullptr));
  return program;
}

template <typename... Values>
cl_kernel kernelOf(cl_program program, const char* name, const Values&... values) {
  const cl_kernel kernel = clCreateKernel(program, name, nullptr);
  cl_uint at = 0;
  (check(clSetKernelArg(kernel, at++, sizeof values, &values)), ...);
  return kernel;
}

// Holds 0, 1, 2 and so on.
cl_mem counting(size_t count = kItems, cl_mem_flags flags = 0) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(int), values.data(), nullptr);
}

cl_mem partOf(cl_mem whole, size_t first) {
  const cl_buffer_region region{first * sizeof(int), kBytes};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

cl_event launch(cl_command_queue queue, cl_kernel kernel, cl_event after = nullptr) {
  cl_event done;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &kItems, &kGroup, !!after, after ? &after : nullptr, &done));
  return done;
}

long sumOf(cl_command_queue queue, cl_mem buffer) {
  std::vector<int> values(kItems);
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, kBytes, values.data(), 0, nullptr, nullptr));
  return std::accumulate(values.begin(), values.end(), 0L);
}

long launchAndSum(cl_kernel kernel, cl_mem buffer) {
  const cl_command_queue queue = newQueue();
  launch(queue, kernel);
  return sumOf(queue, buffer);
}

const char* const kAdvance = "kernel void advance(global int* values) { values[get_global_id(0)] += 1; }";

// Four threads launch 25 times each on one queue and one buffer, after a launch that the driver refuses.
long threads() {
  const cl_program program = built(programFrom(kAdvance));
  const cl_command_queue queue = newQueue();
  const cl_mem values = counting();
  const size_t tooMany = 1 << 20;
  require(clEnqueueNDRangeKernel(queue, kernelOf(program, "advance", values), 1, nullptr, &tooMany, &tooMany, 0,
                                 nullptr, nullptr) != CL_SUCCESS);
  std::vector<std::jthread> workers;
  for (int worker = 0; worker < 4; worker++) {
    workers.emplace_back([=] {
      const cl_kernel kernel = kernelOf(program, "advance", values);
      for (int round = 0; round < 25; round++) launch(queue, kernel);
    });
  }
  workers.clear();
  return sumOf(queue, values);
}

// An out-of-order queue waits for a user event, and another queue wipes the output once the kernel is done.
long events() {
  const char* source =
      "#include <gain.h> // Latin-1: \xe9\n"
      "kernel void amplify(global const int* in, global int* out, Gain gain, float2 bias, ulong big) {\n"
      "  int i = get_global_id(0);\n"
      "  out[i] = in[i] * gain.factor * SCALE + gain.shift + (int)(bias.x * bias.y) + big % 10;\n"
      "}\n";
  const struct {
    cl_char shift;
    cl_int factor;
  } gain{-3, 2};
  const cl_mem in = counting(kItems, CL_MEM_HOST_NO_ACCESS), out = counting(), copy = counting();
  const cl_program program = built(programFrom(source), "-I include -D SCALE=5 -cl-mad-enable");
  const cl_kernel kernel = kernelOf(program, "amplify", in, out, gain, cl_float2{{0.1f, 45}}, CL_ULONG_MAX);
  const cl_command_queue queue = newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
  const cl_command_queue other = newQueue();
  const cl_event gate = clCreateUserEvent(context, nullptr), done = launch(queue, kernel, gate);
  const int zero = 0;
  check(clFlush(queue));
  check(clEnqueueCopyBuffer(other, out, copy, 0, 0, kBytes, 1, &done, nullptr));
  check(clEnqueueFillBuffer(other, out, &zero, sizeof zero, 0, kBytes, 0, nullptr, nullptr));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clWaitForEvents(1, &done));

  cl_command_type type;
  cl_ulong end;
  check(clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr));
  check(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
  require(type == CL_COMMAND_NDRANGE_KERNEL && end > 0);
  check(clReleaseEvent(done));
  return sumOf(other, copy);
}

// A sub-buffer passed twice, the host's own memory, and __local memory.
long memory() {
  const char* source =
      "kernel void mirror(global const int* in, global int* out, constant int* weights, local int* tile) {\n"
      "  int i = get_global_id(0), lane = get_local_id(0);\n"
      "  tile[lane] = in[i];\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  out[i] = tile[get_local_size(0) - 1 - lane] * weights[1];\n"
      "}\n";
  static int host[] = {0, 3};
  const cl_mem weights = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, nullptr);
  const cl_mem part = partOf(counting(4 * kItems), kItems);
  const cl_kernel kernel = kernelOf(built(programFrom(source)), "mirror", part, part, weights);
  check(clSetKernelArg(kernel, 3, kGroup * sizeof(int), nullptr));
  return launchAndSum(kernel, part);
}

// Two units with their own defines and a header from memory, launched with a global offset.
long linked() {
  const cl_program header = programFrom("int weigh(int value);");
  const char* name = "lib/weigh.h";
  const cl_program units[] = {
      programFrom("#include \"lib/weigh.h\"\nint weigh(int value) { return value * K; }"),
      programFrom("#include \"lib/weigh.h\"\nkernel void corner(global int* grid) {\n"
                  "  grid[get_global_id(1) * 16 + get_global_id(0)] = weigh(K) + get_global_offset(1);\n}"),
  };
  check(clCompileProgram(units[0], 1, &device, "-DK=100", 1, &header, &name, nullptr, nullptr));
  check(clCompileProgram(units[1], 1, &device, "-DK=7", 1, &header, &name, nullptr, nullptr));
  const cl_program program = clLinkProgram(context, 1, &device, "", 2, units, nullptr, nullptr, nullptr);
  const cl_mem grid = counting();
  const cl_command_queue queue = newQueue();
  const size_t offset[] = {8, 12}, global[] = {8, 4};
  check(clEnqueueNDRangeKernel(queue, kernelOf(program, "corner", grid), 2, offset, global, nullptr, 0, nullptr,
                               nullptr));
  return sumOf(queue, grid);
}

// Moves a picture one pixel to the left, round its edge. The host may not read the result itself.
long pictures() {
  const cl_program program = built(programFrom(
      "kernel void shift(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {\n"
      "  int2 at = (int2)(get_global_id(0) % 16, get_global_id(0) / 16);\n"
      "  write_imagei(out, at, read_imagei(in, sampler, (convert_float2(at) + (float2)(1.5f, 0.5f)) / 16));\n"
      "}\n"));
  std::vector<int> pixels(4 * kItems);
  for (size_t at = 0; at < pixels.size(); at++) pixels[at] = at;
  const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 16, 16};
  const cl_mem in =
      clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), nullptr);
  const cl_mem out = clCreateImage(context, CL_MEM_HOST_NO_ACCESS, &format, &shape, nullptr, nullptr);
  const cl_sampler_properties settings[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                            CL_TRUE,
                                            CL_SAMPLER_ADDRESSING_MODE,
                                            CL_ADDRESS_REPEAT,
                                            CL_SAMPLER_FILTER_MODE,
                                            CL_FILTER_NEAREST,
                                            0};
  const cl_sampler sampler = clCreateSamplerWithProperties(context, settings, nullptr);
  return launchAndSum(kernelOf(program, "shift", in, out, sampler), counting());
}

// Launches that cannot be replayed.
long foreign() {
  const cl_program program = built(programFrom(
      "kernel void layered(global int* out, read_only image2d_array_t in) { out[0] = get_image_width(in); }\n"
      "kernel void shared(global int* values) { values[0] = 1; }\n"
      "kernel void overlapping(global int* a, global int* b) { a[get_global_id(0)] = 1; }\n"
      "kernel void precompiled(global int* values) { values[1] = 5; }\n"));
  const cl_mem out = counting(), whole = counting(2 * kItems);
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 4, 1, 2};
  const cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, nullptr, nullptr);
  launchAndSum(kernelOf(program, "layered", out, image), out);
  launchAndSum(kernelOf(program, "overlapping", partOf(whole, kItems), whole), out);

  const cl_kernel shared = kernelOf(program, "shared");
  check(clSetKernelArgSVMPointer(shared, 0, clSVMAlloc(context, CL_MEM_READ_WRITE, kBytes, 0)));
  launchAndSum(shared, out);

  size_t size;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
  std::vector<unsigned char> binary(size);
  const unsigned char* bytes = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
  const cl_program loaded = built(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr));
  return launchAndSum(kernelOf(loaded, "precompiled", out), out);
}

// Calls off a launch by failing the user event that it waits for.
long cancelled() {
  const cl_command_queue queue = newQueue();
  const cl_event gate = clCreateUserEvent(context, nullptr);
  const cl_event done = launch(queue, kernelOf(built(programFrom(kAdvance)), "advance", counting()), gate);
  check(clSetUserEventStatus(gate, -1));
  return clWaitForEvents(1, &done);
}

// Is killed with one launch finished and one held up.
long crash() {
  const cl_command_queue queue = newQueue();
  const cl_kernel kernel = kernelOf(built(programFrom(kAdvance)), "advance", counting());
  launch(queue, kernel);
  check(clFinish(queue));
  launch(queue, kernel, clCreateUserEvent(context, nullptr));
  return std::raise(SIGKILL);
}

}  // namespace

int main(int count, char** words) {
  const std::map<std::string, long (*)()> scenes{{"threads", threads},     {"events", events},    {"memory", memory},
                                                 {"linked", linked},       {"foreign", foreign},  {"crash", crash},
                                                 {"cancelled", cancelled}, {"pictures", pictures}};
  openCpu();
  std::vector<long> sums(count);
  std::vector<std::jthread> running;
  for (int at = 1; at < count; at++) running.emplace_back([&, at] { sums[at] = scenes.at(words[at])(); });
  running.clear();
  for (int at = 1; at < count; at++) std::printf("%s %ld\n", words[at], sums[at]);
}
