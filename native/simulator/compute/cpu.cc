#include "simulator/compute/cpu.h"

#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <cstdlib>
#include <memory>
#include <optional>

#include "common/dynamic_library.h"
#include "simulator/compute/translate.h"

namespace zescope::sim {
namespace {

void check(cl_int status, const char* what) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(std::string(what) + " gave OpenCL error " + std::to_string(status));
}

template <typename Raw>
auto owned(Raw* raw, cl_int (*release)(Raw*)) {
  return std::unique_ptr<Raw, decltype(release)>(raw, release);
}

struct Cpu {
  // PoCL's own functions, which work whether or not a loader knows of it.
  const cl_icd_dispatch* calls;
  cl_device_id device;
  cl_context context;
  std::string llvmVersion;
  Format format;
};

std::optional<Cpu> poclAmong(decltype(clGetPlatformIDs)* listPlatforms) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  listPlatforms(std::size(platforms), platforms, &count);
  for (auto* platform : std::span(platforms).first(std::min<size_t>(count, std::size(platforms)))) {
    Cpu cpu{.calls = *reinterpret_cast<const cl_icd_dispatch* const*>(platform)};
    char text[512] = {};
    cpu.calls->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text - 1, text, nullptr);
    const std::string version = text;
    const size_t pocl = version.find("PoCL "), llvm = version.find("LLVM ");
    if (pocl == version.npos || llvm == version.npos) continue;
    if (cpu.calls->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &cpu.device, nullptr) != CL_SUCCESS) continue;
    cl_int status;
    cpu.context = cpu.calls->clCreateContext(nullptr, 1, &cpu.device, nullptr, nullptr, &status);
    check(status, "clCreateContext");
    cpu.llvmVersion = std::to_string(std::strtol(&version[llvm + 5], nullptr, 10));
    cpu.format = std::strtol(&version[pocl + 5], nullptr, 10) < 4 ? Format::kSpir : Format::kSpirv;
    return cpu;
  }
  return std::nullopt;
}

Cpu findCpu() {
  using Lister = decltype(clGetPlatformIDs);
  if (const auto listed = poclAmong(DynamicLibrary("libOpenCL.so.1").find<Lister>("clGetPlatformIDs"))) return *listed;
  // The loader that comes with a SYCL toolchain lists only that toolchain's drivers.
  if (void* pocl = dlopen("libpocl.so.2", RTLD_NOW)) {
    const auto named = reinterpret_cast<void* (*)(const char*)>(dlsym(pocl, "clGetExtensionFunctionAddress"));
    if (const auto own = poclAmong(reinterpret_cast<Lister*>(named("clIcdGetPlatformIDsKHR")))) return *own;
  }
  throw std::runtime_error("PoCL (pocl-opencl-icd) is not installed");
}

const Cpu& cpu() {
  static const auto* const found = new Cpu(findCpu());
  return *found;
}

#define CL(name) cpu().calls->name

std::string buildLog(cl_program program) {
  size_t size = 0;
  CL(clGetProgramBuildInfo)(program, cpu().device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  CL(clGetProgramBuildInfo)(program, cpu().device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log.c_str();
}

cl_ulong timeOf(cl_event event, cl_profiling_info moment) {
  cl_ulong ns = 0;
  check(CL(clGetEventProfilingInfo)(event, moment, sizeof ns, &ns, nullptr), "clGetEventProfilingInfo");
  return ns;
}

}  // namespace

CpuProgram::CpuProgram(std::span<const uint8_t> spirv, uint32_t width) {
  const std::string linked = translate(spirv, width, cpu().llvmVersion, cpu().format);
  const size_t size = linked.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(linked.data());
  const bool spir = cpu().format == Format::kSpir;
  cl_int status;
  auto program =
      owned(spir ? CL(clCreateProgramWithBinary)(cpu().context, 1, &cpu().device, &size, &bytes, nullptr, &status)
                 : CL(clCreateProgramWithIL)(cpu().context, bytes, size, &status),
            CL(clReleaseProgram));
  check(status, "loading the module");
  if (CL(clBuildProgram)(program.get(), 1, &cpu().device, spir ? "-x spir -spir-std=1.2" : "", nullptr, nullptr) !=
      CL_SUCCESS) {
    throw std::runtime_error("PoCL cannot build it. Sub-group collectives and images are not simulated.\n" +
                             buildLog(program.get()));
  }
  program_ = program.release();
}

CpuProgram::~CpuProgram() {
  CL(clReleaseProgram)(program_);
}

uint64_t CpuProgram::run(const std::string& name, std::span<const CpuArgument> arguments, Sizes groupCount,
                         Sizes groupSize, Sizes globalOffset) const {
  cl_int status;
  const auto queue = owned(CL(clCreateCommandQueue)(cpu().context, cpu().device, CL_QUEUE_PROFILING_ENABLE, &status),
                           CL(clReleaseCommandQueue));
  check(status, "clCreateCommandQueue");
  const auto kernel = owned(CL(clCreateKernel)(program_, name.c_str(), &status), CL(clReleaseKernel));
  check(status, "clCreateKernel");

  std::vector<decltype(owned(cl_mem{}, CL(clReleaseMemObject)))> buffers;
  for (cl_uint index = 0; const auto& [kind, data, size] : arguments) {
    cl_mem buffer = nullptr;
    const bool pointer = kind == Parameter::Kind::kPointer;
    if (pointer && data) {
      // A CPU device works in the host's memory itself, so nothing needs mapping back.
      buffer = CL(clCreateBuffer)(cpu().context, CL_MEM_USE_HOST_PTR, size, data, &status);
      check(status, "clCreateBuffer");
      buffers.push_back(owned(buffer, CL(clReleaseMemObject)));
    }
    check(CL(clSetKernelArg)(kernel.get(), index++, pointer ? sizeof buffer : size, pointer ? &buffer : data),
          "clSetKernelArg");
  }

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
  check(CL(clFinish)(queue.get()), "clFinish");
  return timeOf(raw, CL_PROFILING_COMMAND_END) - timeOf(raw, CL_PROFILING_COMMAND_START);
}

}  // namespace zescope::sim
