#include <cstdlib>

#include "opencl-tracer/hook.h"

namespace zescope {
namespace {

using namespace opencl_tracer;

void* hookAll(Hooks hooks) {
  for (const auto hook : {hookCommands, hookMemory, hookPrograms, hookQueues}) hook(hooks);
  return hooks.function;
}

}  // namespace

bool startLayer(cl_icd_dispatch& layer) {
  if (!std::getenv("ZESCOPE_TRACE_FOLDER")) return false;
  hookAll({.layer = &layer});
  layer.clGetExtensionFunctionAddress = [](const char* name) {
    return hookAll({.wanted = name, .function = driver.clGetExtensionFunctionAddress(name)});
  };
  layer.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    return hookAll({.wanted = name, .function = driver.clGetExtensionFunctionAddressForPlatform(platform, name)});
  };
  return true;
}

}  // namespace zescope
