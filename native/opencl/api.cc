#include "opencl/api.h"

#include <stdexcept>

#include "common/dynamic_library.h"

namespace zescope::opencl {
namespace {

Api load() {
  const DynamicLibrary library("libOpenCL.so.1");
  Api loaded{};
#define ZESCOPE_FIND(name)                             \
  loaded.name = library.find<decltype(::name)>(#name); \
  if (!loaded.name) throw std::runtime_error("The OpenCL loader lacks " #name);
  ZESCOPE_OPENCL_FUNCTIONS(ZESCOPE_FIND)
#undef ZESCOPE_FIND
  loaded.clCreateProgramWithIL =
      library.find<std::remove_pointer_t<decltype(Api::clCreateProgramWithIL)>>("clCreateProgramWithIL");
  return loaded;
}

std::string statusName(cl_int status) {
#define ZESCOPE_NAMED(name) \
  std::pair<cl_int, const char*> { name, #name }
  for (const auto& [code, name] : {ZESCOPE_NAMED(CL_DEVICE_NOT_AVAILABLE),
                                   ZESCOPE_NAMED(CL_COMPILER_NOT_AVAILABLE),
                                   ZESCOPE_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                   ZESCOPE_NAMED(CL_OUT_OF_RESOURCES),
                                   ZESCOPE_NAMED(CL_OUT_OF_HOST_MEMORY),
                                   ZESCOPE_NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
                                   ZESCOPE_NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                                   ZESCOPE_NAMED(CL_INVALID_VALUE),
                                   ZESCOPE_NAMED(CL_INVALID_COMMAND_QUEUE),
                                   ZESCOPE_NAMED(CL_INVALID_BUILD_OPTIONS),
                                   ZESCOPE_NAMED(CL_INVALID_KERNEL_NAME),
                                   ZESCOPE_NAMED(CL_INVALID_ARG_VALUE),
                                   ZESCOPE_NAMED(CL_INVALID_ARG_SIZE),
                                   ZESCOPE_NAMED(CL_INVALID_KERNEL_ARGS),
                                   ZESCOPE_NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                   ZESCOPE_NAMED(CL_INVALID_WORK_ITEM_SIZE),
                                   ZESCOPE_NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
                                   ZESCOPE_NAMED(CL_INVALID_BUFFER_SIZE),
                                   ZESCOPE_NAMED(CL_INVALID_OPERATION),
                                   ZESCOPE_NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                                   ZESCOPE_NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
                                   ZESCOPE_NAMED(CL_INVALID_IMAGE_SIZE)}) {
    if (code == status) return name;
  }
#undef ZESCOPE_NAMED
  return "error " + std::to_string(status);
}

std::vector<cl_device_id> findDevices() {
  std::vector<cl_device_id> found;
  cl_uint count = 0;
  // A loader with no platform, like a platform with no device, answers with an error.
  if (api().clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return found;
  std::vector<cl_platform_id> platforms(count);
  check("clGetPlatformIDs", api().clGetPlatformIDs(count, platforms.data(), nullptr));
  for (cl_platform_id platform : platforms) {
    if (api().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0) continue;
    found.resize(found.size() + count);
    check("clGetDeviceIDs",
          api().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, &found[found.size() - count], nullptr));
  }
  return found;
}

}  // namespace

const Api& api() {
  static const Api loaded = load();
  return loaded;
}

void check(const char* call, cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error(std::string(call) + " failed: " + statusName(status));
}

const std::vector<cl_device_id>& devices() {
  static const std::vector<cl_device_id> found = findDevices();
  return found;
}

std::string deviceInfo(cl_device_id device, cl_device_info property) {
  size_t size = 0;
  if (api().clGetDeviceInfo(device, property, 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string bytes(size, '\0');
  return api().clGetDeviceInfo(device, property, size, bytes.data(), nullptr) == CL_SUCCESS ? bytes : std::string();
}

}  // namespace zescope::opencl
