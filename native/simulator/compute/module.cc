// Modules and their build logs.

#include <level_zero/ze_ddi.h>

#include "simulator/compute/kernel.h"

namespace zescope::sim {
namespace {

struct BuildLog : Object {
  BuildLog() : Object(Kind::kBuildLog) {}
  std::string text;
};

void zeModuleCreate(ze_context_handle_t contextHandle, ze_device_handle_t device, const ze_module_desc_t* desc,
                    ze_module_handle_t* out, ze_module_build_log_handle_t* logOut) {
  const auto context = get<Context>(contextHandle);
  const int card = get<Device>(device)->card;
  const std::span spirv(typed(desc, ZE_STRUCTURE_TYPE_MODULE_DESC).pInputModule, desc->inputSize);
  const auto log = logOut ? create<BuildLog>(nullptr) : std::make_shared<BuildLog>();
  if (logOut) give(logOut, *log);
  // This GPU's native binary is the SPIR-V itself.
  const bool native = desc->format == ZE_MODULE_FORMAT_NATIVE;
  failIf(native && !isSpirv(spirv), ZE_RESULT_ERROR_INVALID_NATIVE_BINARY);
  failIf(!native && desc->format != ZE_MODULE_FORMAT_IL_SPIRV, ZE_RESULT_ERROR_INVALID_ENUMERATION);
  if (!isSpirv(spirv)) {
    violation("the module is not SPIR-V");
    exitFromDriver();
  }

  // A module that is cut short builds, and has no kernels.
  const auto module = std::make_shared<Module>(card);
  module->spirv.assign(spirv.begin(), spirv.end());
  module->kernels = kernelsOf(spirv);
  try {
    for (const KernelInfo& kernel : module->kernels) {
      auto& program = module->programsByWidth[simdWidthOf(kernel)];
      if (!program) program = std::make_shared<CpuProgram>(spirv, simdWidthOf(kernel));
    }
  } catch (const std::runtime_error& error) {
    log->text = std::string("error: the simulated GPU cannot run this kernel: ") + error.what();
    throw Failure{ZE_RESULT_ERROR_MODULE_BUILD_FAILURE};
  }
  publish(module, context);
  give(out, *module);
}

void zeModuleDestroy(ze_module_handle_t module) {
  destroy<Module>(module);
}

void zeModuleGetProperties(ze_module_handle_t module, ze_module_properties_t* out) {
  get<Module>(module);
  blank(out, ZE_STRUCTURE_TYPE_MODULE_PROPERTIES);
}

void zeModuleGetNativeBinary(ze_module_handle_t handle, size_t* size, uint8_t* out) {
  const auto module = get<Module>(handle);
  *size = module->spirv.size();
  if (out) std::ranges::copy(module->spirv, out);
}

void zeModuleGetKernelNames(ze_module_handle_t handle, uint32_t* count, const char** names) {
  const auto& kernels = get<Module>(handle)->kernels;
  list(kernels.size(), count, names, [&](const char*& name, uint32_t index) { name = kernels[index].name.c_str(); });
}

void zeModuleBuildLogGetString(ze_module_build_log_handle_t log, size_t* size, char* text) {
  giveText(get<BuildLog>(log)->text, size, text);
}

void zeModuleBuildLogDestroy(ze_module_build_log_handle_t log) {
  destroy<BuildLog>(log);
}

}  // namespace

uint32_t simdWidthOf(const KernelInfo& kernel) {
  if (kernel.requiredWidth && (kernel.requiredWidth < model().euWidth || kernel.requiredWidth > 32)) {
    throw std::runtime_error("it has no sub-groups of " + std::to_string(kernel.requiredWidth));
  }
  return kernel.requiredWidth ?: 2 * model().euWidth;
}

SIM_TABLE(zeGetModule, ze_module_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeModuleCreate);
  table->pfnDestroy = SIM_ENTRY(zeModuleDestroy);
  table->pfnGetProperties = SIM_ENTRY(zeModuleGetProperties);
  table->pfnGetNativeBinary = SIM_ENTRY(zeModuleGetNativeBinary);
  table->pfnGetKernelNames = SIM_ENTRY(zeModuleGetKernelNames);
}

SIM_TABLE(zeGetModuleBuildLog, ze_module_build_log_dditable_t) {
  table->pfnGetString = SIM_ENTRY(zeModuleBuildLogGetString);
  table->pfnDestroy = SIM_ENTRY(zeModuleBuildLogDestroy);
}

}  // namespace zescope::sim
