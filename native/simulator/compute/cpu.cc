#include "simulator/compute/cpu.h"

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>

#include "simulator/compute/builtins.h"
#include "simulator/compute/runtimes.h"

namespace zescope::sim {
namespace {

template <typename Raw>
auto owned(Raw* raw, cl_int (*release)(Raw*)) {
  return std::unique_ptr<Raw, decltype(release)>(raw, release);
}

#define CL(name) runtime.calls->name

using Program = decltype(owned(cl_program{}, decltype(&clReleaseProgram){}));

std::string buildLog(const Runtime& runtime, cl_program program) {
  size_t size = 0;
  CL(clGetProgramBuildInfo)(program, runtime.device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  CL(clGetProgramBuildInfo)(program, runtime.device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log.c_str();
}

cl_ulong timeOf(const Runtime& runtime, cl_event event, cl_profiling_info moment) {
  cl_ulong ns = 0;
  check(CL(clGetEventProfilingInfo)(event, moment, sizeof ns, &ns, nullptr), "clGetEventProfilingInfo");
  return ns;
}

Program buildOnPocl(const Runtime& runtime, std::span<const uint8_t> spirv, uint32_t width) {
  const std::string linked = translate(spirv, width, runtime.llvmVersion, runtime.format);
  const size_t size = linked.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(linked.data());
  const bool spir = runtime.format == Format::kSpir;
  cl_int status;
  auto program =
      owned(spir ? CL(clCreateProgramWithBinary)(runtime.context, 1, &runtime.device, &size, &bytes, nullptr, &status)
                 : CL(clCreateProgramWithIL)(runtime.context, bytes, size, &status),
            CL(clReleaseProgram));
  check(status, "loading the module");
  if (CL(clBuildProgram)(program.get(), 1, &runtime.device, spir ? "-x spir -spir-std=1.2" : "", nullptr, nullptr) !=
      CL_SUCCESS) {
    throw std::runtime_error("PoCL cannot build it.\n" + buildLog(runtime, program.get()));
  }
  return program;
}

// It reads SPIR-V itself, and links it with OpenCL C.
Program buildOnIntel(const Runtime& runtime, std::span<const uint8_t> spirv, uint32_t width) {
  const auto refuse = [&](const Program& program) {
    // On one line, since its log marks no line as the error.
    std::string log = program ? buildLog(runtime, program.get()) : "";
    std::ranges::replace(log, '\n', ' ');
    throw std::runtime_error("Intel's CPU runtime cannot build it: " + log);
  };
  cl_int status;
  const auto compiled = [&](cl_program raw) {
    check(status, "loading the module");
    auto program = owned(raw, CL(clReleaseProgram));
    if (CL(clCompileProgram)(raw, 1, &runtime.device, "", 0, nullptr, nullptr, nullptr, nullptr) != CL_SUCCESS)
      refuse(program);
    return program;
  };
  const auto words = withSubGroupSize(spirv, width);
  const std::string source = intrinsics();
  const char* text = source.c_str();
  const auto module = compiled(CL(clCreateProgramWithIL)(runtime.context, words.data(), 4 * words.size(), &status));
  const auto library = compiled(CL(clCreateProgramWithSource)(runtime.context, 1, &text, nullptr, &status));
  const cl_program parts[] = {module.get(), library.get()};
  auto program = owned(CL(clLinkProgram)(runtime.context, 1, &runtime.device, "", 2, parts, nullptr, nullptr, &status),
                       CL(clReleaseProgram));
  if (status != CL_SUCCESS) refuse(program);
  return program;
}

// Sets a kernel's arguments in turn, and holds what it made for them.
class Bindings {
 public:
  Bindings(const Runtime& runtime, cl_kernel kernel) : runtime(runtime), kernel_(kernel) {}

  void add(const CpuArgument& argument) {
    if (argument.image) return setHandle(imageFor(argument));
    if (argument.sampler) return setHandle(samplerFor(*argument.sampler));
    if (argument.kind != Parameter::Kind::kPointer) return set(argument.size, argument.data);
    if (!argument.data || !runtime.isIntel) return setHandle(argument.data ? bufferFor(argument) : nullptr);
    // As a buffer, memory that is not aligned to its liking would be copied.
    check(CL(clSetKernelArgSVMPointer)(kernel_, index_++, argument.data), "clSetKernelArgSVMPointer");
  }

  // A runtime may keep pixels in a layout of its own, so it works on copies.
  void fetchImages(cl_command_queue queue) const {
    constexpr size_t kOrigin[3] = {};
    for (const auto& [pixels, image] : images_) {
      check(CL(clEnqueueReadImage)(queue, image.memory, CL_TRUE, kOrigin, image.sizes.data(), 0, 0, pixels, 0, nullptr,
                                   nullptr),
            "clEnqueueReadImage");
    }
  }

 private:
  struct CopiedImage {
    cl_mem memory;
    std::array<size_t, 3> sizes;
  };

  void set(size_t size, const void* value) {
    check(CL(clSetKernelArg)(kernel_, index_++, size, value), "clSetKernelArg");
  }

  void setHandle(const void* handle) { set(sizeof handle, &handle); }

  // A CPU device works in the host's memory itself, so nothing needs mapping back.
  cl_mem bufferFor(const CpuArgument& argument) {
    cl_int status;
    const cl_mem buffer =
        CL(clCreateBuffer)(runtime.context, CL_MEM_USE_HOST_PTR, argument.size, argument.data, &status);
    check(status, "clCreateBuffer");
    held_.push_back(owned(buffer, CL(clReleaseMemObject)));
    return buffer;
  }

  cl_mem imageFor(const CpuArgument& argument) {
    if (const auto same = images_.find(argument.data); same != images_.end()) return same->second.memory;
    const CpuImage& shape = *argument.image;
    const cl_image_format format{shape.order, shape.channelType};
    const cl_image_desc desc{shape.type, shape.sizes[0], shape.sizes[1], shape.sizes[2]};
    cl_int status;
    const cl_mem image =
        CL(clCreateImage)(runtime.context, CL_MEM_COPY_HOST_PTR, &format, &desc, argument.data, &status);
    check(status, "clCreateImage");
    held_.push_back(owned(image, CL(clReleaseMemObject)));
    images_[argument.data] = {image, shape.sizes};
    return image;
  }

  cl_sampler samplerFor(const CpuSampler& settings) {
    cl_int status;
    const cl_sampler sampler =
        CL(clCreateSampler)(runtime.context, settings.normalized, settings.addressing, settings.filter, &status);
    check(status, "clCreateSampler");
    held_.push_back(owned(sampler, CL(clReleaseSampler)));
    return sampler;
  }

  const Runtime& runtime;
  const cl_kernel kernel_;
  cl_uint index_ = 0;
  std::vector<std::shared_ptr<void>> held_;
  // By their pixels in our memory.
  std::map<void*, CopiedImage> images_;
};

}  // namespace

// Intel's runtime has to fill sub-groups across rows here, which makes it slow, so PoCL keeps what it can run.
CpuProgram::CpuProgram(std::span<const uint8_t> spirv, uint32_t width) {
  const auto& [pocl, intel] = runtimes();
  const char* feature = featureBeyondPocl(spirv);
  if (pocl && !(intel && feature)) {
    try {
      runtime_ = &*pocl;
      program_ = buildOnPocl(*pocl, spirv, width).release();
      return;
    } catch (const std::runtime_error&) {
      if (!intel && !feature) throw;
    }
  }
  if (!intel) {
    throw std::runtime_error(
        (pocl ? std::string("it uses ") + feature + ", which PoCL lacks" : "PoCL (pocl-opencl-icd) is not installed") +
        ". On Intel's CPU runtime it runs: `zescope doctor` says how to get that");
  }
  runtime_ = &*intel;
  program_ = buildOnIntel(*intel, spirv, width).release();
}

CpuProgram::~CpuProgram() {
  runtime_->calls->clReleaseProgram(program_);
}

uint64_t CpuProgram::run(const std::string& name, std::span<const CpuArgument> arguments, Sizes groupCount,
                         Sizes groupSize, Sizes globalOffset) const {
  const Runtime& runtime = *runtime_;
  cl_int status;
  const auto queue =
      owned(CL(clCreateCommandQueue)(runtime.context, runtime.device, CL_QUEUE_PROFILING_ENABLE, &status),
            CL(clReleaseCommandQueue));
  check(status, "clCreateCommandQueue");
  const auto kernel = owned(CL(clCreateKernel)(program_, name.c_str(), &status), CL(clReleaseKernel));
  check(status, "clCreateKernel");

  Bindings bindings(runtime, kernel.get());
  for (const CpuArgument& argument : arguments) bindings.add(argument);

  size_t local[3], global[3], offset[3];
  for (int axis = 0; axis < 3; axis++) {
    offset[axis] = globalOffset[axis];
    local[axis] = groupSize[axis];
    global[axis] = local[axis] * groupCount[axis];
  }
  cl_event raw = nullptr;
  check(CL(clEnqueueNDRangeKernel)(queue.get(), kernel.get(), 3, offset, global, local, 0, nullptr, &raw),
        "the launch");
  const auto event = owned(raw, CL(clReleaseEvent));
  bindings.fetchImages(queue.get());
  check(CL(clFinish)(queue.get()), "clFinish");
  return timeOf(runtime, raw, CL_PROFILING_COMMAND_END) - timeOf(runtime, raw, CL_PROFILING_COMMAND_START);
}

}  // namespace zescope::sim
