// The least that a host program does with a kernel `saxpy`: it builds, fills, launches and reads back once.
// saxpy-host cpu|gpu COUNT LOCAL LAUNCHES <SOURCE prints the sum of the output.
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <numeric>

#include "opencl/api.h"

using namespace zescope::opencl;

namespace {

cl_device_id findDevice(cl_device_type wanted) {
  for (cl_device_id device : devices()) {
    cl_device_type type = 0;
    api().clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
    if (type & wanted) return device;
  }
  throw std::runtime_error("OpenCL has no such device");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const Api& cl = api();
  cl_device_id device = findDevice(std::string(argv[1]) == "cpu" ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
  const int count = std::stoi(argv[2]), launches = std::stoi(argv[4]);
  const size_t global = count, local = std::stoul(argv[3]), bytes = global * sizeof(float);

  cl_context context = cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = cl.clCreateCommandQueue(context, device, 0, nullptr);
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  const char* source = text.c_str();
  cl_program program = cl.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check("clBuildProgram", cl.clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  cl_kernel kernel = cl.clCreateKernel(program, "saxpy", nullptr);

  const std::unique_ptr<float[]> values(new float[global]);
  for (int at = 0; at < count; at++) values[at] = static_cast<float>(at);
  cl_mem x = cl.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values.get(), nullptr);
  std::fill_n(values.get(), count, 1.0F);
  cl_mem y = cl.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values.get(), nullptr);

  const float a = 2;
  cl.clSetKernelArg(kernel, 0, sizeof count, &count);
  cl.clSetKernelArg(kernel, 1, sizeof a, &a);
  cl.clSetKernelArg(kernel, 2, sizeof x, &x);
  cl.clSetKernelArg(kernel, 3, sizeof y, &y);
  for (int launch = 0; launch < launches; launch++) {
    check("clEnqueueNDRangeKernel",
          cl.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr));
  }
  check("clEnqueueReadBuffer", cl.clEnqueueReadBuffer(queue, y, CL_TRUE, 0, bytes, values.get(), 0, nullptr, nullptr));
  std::printf("%.0f\n", std::accumulate(values.get(), values.get() + count, 0.0));
}
