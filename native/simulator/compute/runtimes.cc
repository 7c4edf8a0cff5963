#include "simulator/compute/runtimes.h"

#include <cstdlib>

#include "common/dynamic_library.h"

namespace zescope::sim {
namespace {

using Lister = decltype(clGetPlatformIDs);

void addFrom(Lister* listPlatforms, Runtimes& found) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  listPlatforms(std::size(platforms), platforms, &count);
  for (auto* platform : std::span(platforms).first(std::min<size_t>(count, std::size(platforms)))) {
    Runtime runtime{.calls = *reinterpret_cast<const cl_icd_dispatch* const*>(platform)};
    const auto textOf = [&](cl_platform_info property) {
      char text[512] = {};
      runtime.calls->clGetPlatformInfo(platform, property, sizeof text - 1, text, nullptr);
      return std::string(text);
    };
    const std::string version = textOf(CL_PLATFORM_VERSION);
    const size_t pocl = version.find("PoCL "), llvm = version.find("LLVM ");
    runtime.isIntel = textOf(CL_PLATFORM_NAME) == "Intel(R) OpenCL";
    auto& place = runtime.isIntel ? found.intel : found.pocl;
    if (place || (!runtime.isIntel && (pocl == version.npos || llvm == version.npos))) continue;
    if (runtime.calls->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &runtime.device, nullptr) != CL_SUCCESS)
      continue;
    cl_int status;
    runtime.context = runtime.calls->clCreateContext(nullptr, 1, &runtime.device, nullptr, nullptr, &status);
    check(status, "clCreateContext");
    if (!runtime.isIntel) {
      runtime.llvmVersion = std::to_string(std::strtol(&version[llvm + 5], nullptr, 10));
      runtime.format = std::strtol(&version[pocl + 5], nullptr, 10) < 4 ? Format::kSpir : Format::kSpirv;
    }
    place = runtime;
  }
}

Runtimes findRuntimes() {
  // Otherwise Intel's runtime ends a sub-group with each row of its work-group.
  setenv("CL_CONFIG_CPU_SUB_GROUP_CONSTRUCTION", "-1", 0);
  Runtimes found;
  addFrom(DynamicLibrary("libOpenCL.so.1").find<Lister>("clGetPlatformIDs"), found);
  // The loader that comes with a SYCL toolchain lists only that toolchain's drivers.
  if (void* pocl = found.pocl ? nullptr : dlopen("libpocl.so.2", RTLD_NOW)) {
    const auto named = reinterpret_cast<void* (*)(const char*)>(dlsym(pocl, "clGetExtensionFunctionAddress"));
    addFrom(reinterpret_cast<Lister*>(named("clIcdGetPlatformIDsKHR")), found);
  }
  return found;
}

}  // namespace

void check(cl_int status, const char* what) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(std::string(what) + " gave OpenCL error " + std::to_string(status));
}

const Runtimes& runtimes() {
  static const auto* const found = new Runtimes(findRuntimes());
  return *found;
}

}  // namespace zescope::sim
