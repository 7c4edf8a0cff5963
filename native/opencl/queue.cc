#include "opencl/queue.h"

namespace zescope::opencl {

Queue::Queue(cl_device_id device) : device_(device) {
  cl_device_type type = 0;
  check("clGetDeviceInfo", api().clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr));
  isCpu_ = (type & CL_DEVICE_TYPE_CPU) != 0;
  cl_int status = CL_SUCCESS;
  context_.reset(api().clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status));
  check("clCreateContext", status);
  queue_.reset(api().clCreateCommandQueue(context_.get(), device, CL_QUEUE_PROFILING_ENABLE, &status));
  check("clCreateCommandQueue", status);
}

Buffer Queue::createBuffer(size_t bytes, const std::string& label) const {
  Buffer buffer{isCpu_ ? std::make_unique<FencedMemory>(bytes, label) : nullptr, nullptr};
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (isCpu_ ? CL_MEM_USE_HOST_PTR : 0);
  cl_int status = CL_SUCCESS;
  buffer.memory.reset(
      api().clCreateBuffer(context_.get(), flags, bytes, isCpu_ ? buffer.host->data() : nullptr, &status));
  check("clCreateBuffer", status);
  return buffer;
}

Buffer Queue::createView(const Buffer& whole, size_t offset, size_t bytes) {
  const cl_buffer_region region{offset, bytes};
  cl_int status = CL_SUCCESS;
  Memory view(
      api().clCreateSubBuffer(whole.memory.get(), CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  check("clCreateSubBuffer", status);
  return {nullptr, std::move(view)};
}

void Queue::write(const Buffer& buffer, size_t offset, std::span<const uint8_t> from) const {
  check("clEnqueueWriteBuffer", api().clEnqueueWriteBuffer(queue_.get(), buffer.memory.get(), CL_TRUE, offset,
                                                           from.size(), from.data(), 0, nullptr, nullptr));
}

void Queue::read(const Buffer& buffer, size_t offset, std::span<uint8_t> into) const {
  check("clEnqueueReadBuffer", api().clEnqueueReadBuffer(queue_.get(), buffer.memory.get(), CL_TRUE, offset,
                                                         into.size(), into.data(), 0, nullptr, nullptr));
}

Build Queue::build(const std::string& source, const std::string& options) const {
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  Program program(api().clCreateProgramWithSource(context_.get(), 1, &text, nullptr, &status));
  check("clCreateProgramWithSource", status);
  status = api().clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);

  size_t size = 0;
  api().clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  api().clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  std::erase(log, '\0');
  if (status == CL_SUCCESS) return {std::move(program), log};
  // NVIDIA's assembler fails with CL_INVALID_BINARY.
  if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_INVALID_BINARY && status != CL_INVALID_BUILD_OPTIONS)
    check("clBuildProgram", status);
  return {nullptr, log};
}

Kernel Queue::createKernel(const Program& program, const std::string& name) {
  cl_int status = CL_SUCCESS;
  Kernel kernel(api().clCreateKernel(program.get(), name.c_str(), &status));
  check("clCreateKernel", status);
  return kernel;
}

std::string Queue::kernelInfo(const Kernel& kernel, cl_kernel_work_group_info property) const {
  std::string bytes(sizeof(cl_ulong), '\0');
  const cl_int status =
      api().clGetKernelWorkGroupInfo(kernel.get(), device_, property, bytes.size(), bytes.data(), nullptr);
  return status == CL_SUCCESS ? bytes : std::string();
}

uint64_t Queue::launch(const Kernel& kernel, const std::vector<size_t>& global,
                       const std::vector<size_t>& local) const {
  // LLVM installs a handler of its own whenever it compiles.
  if (isCpu_) FencedMemory::reportFaults();
  cl_event raw = nullptr;
  check("clEnqueueNDRangeKernel",
        api().clEnqueueNDRangeKernel(queue_.get(), kernel.get(), static_cast<cl_uint>(global.size()), nullptr,
                                     global.data(), local.data(), 0, nullptr, &raw));
  const Event event(raw);
  check("clWaitForEvents", api().clWaitForEvents(1, &raw));
  // This is what flushes printf.
  check("clFinish", api().clFinish(queue_.get()));
  const auto timeOf = [&](cl_profiling_info moment) {
    cl_ulong time = 0;
    check("clGetEventProfilingInfo", api().clGetEventProfilingInfo(raw, moment, sizeof time, &time, nullptr));
    return time;
  };
  return timeOf(CL_PROFILING_COMMAND_END) - timeOf(CL_PROFILING_COMMAND_START);
}

}  // namespace zescope::opencl
