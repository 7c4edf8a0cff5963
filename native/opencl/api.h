#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

// clang-format off
#define ZESCOPE_OPENCL_FUNCTIONS(X) \
  X(clGetPlatformIDs) X(clGetDeviceIDs) X(clGetDeviceInfo) \
  X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue) \
  X(clCreateBuffer) X(clCreateSubBuffer) X(clReleaseMemObject) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) \
  X(clEnqueueCopyBuffer) X(clCreateImage) X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clCreateSampler) X(clReleaseSampler) \
  X(clCreateProgramWithSource) X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram) \
  X(clCreateKernel) X(clGetKernelWorkGroupInfo) X(clSetKernelArg) X(clReleaseKernel) \
  X(clEnqueueNDRangeKernel) X(clFinish) X(clWaitForEvents) X(clGetEventProfilingInfo) X(clReleaseEvent)
// clang-format on

namespace zescope::opencl {

struct Api {
#define ZESCOPE_MEMBER(name) decltype(::name)* name;
  ZESCOPE_OPENCL_FUNCTIONS(ZESCOPE_MEMBER)
#undef ZESCOPE_MEMBER
  // Of OpenCL 2.1, so an older loader lacks it.
  cl_program (*clCreateProgramWithIL)(cl_context, const void*, size_t, cl_int*);
};

// Opens the system's loader on first use.
const Api& api();

// Throws "CALL failed: CL_NAME" unless the status is success.
void check(const char* call, cl_int status);

template <auto release>
struct Releaser {
  template <typename Object>
  void operator()(Object* object) const {
    (api().*release)(object);
  }
};

template <typename Raw, auto release>
using Handle = std::unique_ptr<std::remove_pointer_t<Raw>, Releaser<release>>;
using Context = Handle<cl_context, &Api::clReleaseContext>;
using CommandQueue = Handle<cl_command_queue, &Api::clReleaseCommandQueue>;
using Memory = Handle<cl_mem, &Api::clReleaseMemObject>;
using Sampler = Handle<cl_sampler, &Api::clReleaseSampler>;
using Program = Handle<cl_program, &Api::clReleaseProgram>;
using Kernel = Handle<cl_kernel, &Api::clReleaseKernel>;
using Event = Handle<cl_event, &Api::clReleaseEvent>;

// Of every platform.
const std::vector<cl_device_id>& devices();

// The raw bytes of a property. Empty if the device does not have it.
std::string deviceInfo(cl_device_id device, cl_device_info property);

}  // namespace zescope::opencl
