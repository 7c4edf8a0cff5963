#include "opencl/queue.h"

#include <stdexcept>

namespace zescope::opencl {
namespace {

constexpr size_t kOrigin[3] = {};

void requireWhole(const Buffer& image, size_t bytes) {
  if (bytes != image.imageBytes) throw std::out_of_range("An image is copied whole");
}

}  // namespace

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

Buffer Queue::createImage(std::vector<size_t> sizes, cl_image_format format, size_t bytes) const {
  constexpr std::array<cl_mem_object_type, 3> kTypes{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                     CL_MEM_OBJECT_IMAGE3D};
  const cl_mem_object_type type = kTypes.at(sizes.size() - 1);
  sizes.resize(3, 1);
  const cl_image_desc desc{type, sizes[0], sizes[1], sizes[2]};
  cl_int status = CL_SUCCESS;
  Memory image(api().clCreateImage(context_.get(), CL_MEM_READ_WRITE, &format, &desc, nullptr, &status));
  check("clCreateImage", status);
  return {nullptr, std::move(image), {sizes[0], sizes[1], sizes[2]}, bytes};
}

Sampler Queue::createSampler(cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) const {
  cl_int status = CL_SUCCESS;
  Sampler sampler(api().clCreateSampler(context_.get(), normalized, addressing, filter, &status));
  check("clCreateSampler", status);
  return sampler;
}

void Queue::write(const Buffer& buffer, size_t offset, std::span<const uint8_t> from) const {
  if (buffer.imageBytes) {
    requireWhole(buffer, from.size());
    return check("clEnqueueWriteImage",
                 api().clEnqueueWriteImage(queue_.get(), buffer.memory.get(), CL_TRUE, kOrigin, buffer.region.data(), 0,
                                           0, from.data(), 0, nullptr, nullptr));
  }
  check("clEnqueueWriteBuffer", api().clEnqueueWriteBuffer(queue_.get(), buffer.memory.get(), CL_TRUE, offset,
                                                           from.size(), from.data(), 0, nullptr, nullptr));
}

void Queue::read(const Buffer& buffer, size_t offset, std::span<uint8_t> into) const {
  if (buffer.imageBytes) {
    requireWhole(buffer, into.size());
    return check("clEnqueueReadImage",
                 api().clEnqueueReadImage(queue_.get(), buffer.memory.get(), CL_TRUE, kOrigin, buffer.region.data(), 0,
                                          0, into.data(), 0, nullptr, nullptr));
  }
  check("clEnqueueReadBuffer", api().clEnqueueReadBuffer(queue_.get(), buffer.memory.get(), CL_TRUE, offset,
                                                         into.size(), into.data(), 0, nullptr, nullptr));
}

void Queue::copy(const Buffer& from, const Buffer& to, size_t toOffset, size_t bytes) const {
  check("clEnqueueCopyBuffer", api().clEnqueueCopyBuffer(queue_.get(), from.memory.get(), to.memory.get(), 0, toOffset,
                                                         bytes, 0, nullptr, nullptr));
  check("clFinish", api().clFinish(queue_.get()));
}

Build Queue::build(const std::string& source, const std::string& options) const {
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  Program program(api().clCreateProgramWithSource(context_.get(), 1, &text, nullptr, &status));
  check("clCreateProgramWithSource", status);
  return build(std::move(program), options);
}

Build Queue::build(std::span<const uint8_t> spirv, const std::string& options) const {
  if (!api().clCreateProgramWithIL) throw std::runtime_error("The OpenCL loader is too old for SPIR-V");
  cl_int status = CL_SUCCESS;
  Program program(api().clCreateProgramWithIL(context_.get(), spirv.data(), spirv.size(), &status));
  if (status == CL_INVALID_VALUE) return {nullptr, "The driver does not accept this SPIR-V, or its version."};
  check("clCreateProgramWithIL", status);
  return build(std::move(program), options);
}

Build Queue::build(Program program, const std::string& options) const {
  const cl_int status = api().clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);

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
