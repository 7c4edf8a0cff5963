#include "tracer/kernels.h"

#include <level_zero/loader/ze_loader.h>

#include "level-zero/loader.h"
#include "trace-log/binaries.h"

namespace zescope::tracer {
namespace {

std::optional<ze_kernel_properties_t> propertiesOf(ze_kernel_handle_t kernel) {
  ze_kernel_properties_t properties{.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  if (ZE_TRY(zeKernelGetProperties, kernel, &properties) != ZE_RESULT_SUCCESS) return std::nullopt;
  return properties;
}

std::string binaryOf(ze_module_handle_t module) {
  size_t size = 0;
  if (ZE_TRY(zeModuleGetNativeBinary, module, &size, nullptr) != ZE_RESULT_SUCCESS) return {};
  std::string binary(size, '\0');
  const auto result = ZE_TRY(zeModuleGetNativeBinary, module, &size, reinterpret_cast<uint8_t*>(binary.data()));
  if (result != ZE_RESULT_SUCCESS) binary.clear();
  return binary;
}

}  // namespace

// One driver's function must not get another's kernel, so with two there are no addresses.
void Kernels::addDriver(ze_driver_handle_t driver) {
  const auto earlier = std::exchange(driver_, driver);
  if (earlier == driver) return;
  void* function = nullptr;
  if (!earlier) ZE_TRY(zeDriverGetExtensionFunctionAddress, driver, "zexKernelGetBaseAddress", &function);
  getAddress_ = reinterpret_cast<decltype(getAddress_)>(function);
}

std::optional<uint64_t> Kernels::addressOf(ze_kernel_handle_t handle) const {
  // The function is the driver's own, and the handle may be the loader's.
  void* own = nullptr;
  uint64_t address = 0;
  if (!getAddress_ || ZE_TRY(zelLoaderTranslateHandle, ZEL_HANDLE_KERNEL, handle, &own) != ZE_RESULT_SUCCESS ||
      getAddress_(own, &address) != ZE_RESULT_SUCCESS)
    return std::nullopt;
  return address & UINT32_MAX;
}

void Kernels::add(ze_kernel_handle_t handle, ze_module_handle_t moduleHandle, const char* mangled) {
  Kernel& kernel = kernels_[handle] = {.mangled = mangled};
  if (!names_.isWanted(mangled)) return;
  const Module& module = moduleOf(moduleHandle);
  KernelFacts& facts = kernel.facts;
  facts.binary = module.binary;
  facts.address = addressOf(handle);
  if (const auto found = module.registers.find(mangled); found != module.registers.end())
    facts.registers = found->second;
  if (const auto properties = propertiesOf(handle)) {
    facts.simd = properties->maxSubgroupSize;
    facts.spill = properties->spillMemSize;
    facts.privateMemory = properties->privateMemSize;
    facts.slm = kernel.ownSlm = properties->localMemSize;
    kernel.mayAddSlm = true;
  }
  kernel.name = names_.ofKernel(mangled, facts);
}

LaunchRecord Kernels::describe(ze_kernel_handle_t handle, const ze_group_count_t* groups) {
  const Kernel& kernel = kernels_[handle];
  const auto [x, y, z] = groups ? *groups : ze_group_count_t{};
  const GroupSize size = kernel.groupSize;
  return {
      .type = RecordType::kKernel, .name = kernel.name, .groupCount = {x, y, z}, .groupSize = {size.x, size.y, size.z}};
}

uint32_t Kernels::nameAsLaunched(ze_kernel_handle_t handle) {
  Kernel& kernel = kernels_[handle];
  if (!kernel.mayAddSlm) return kernel.name;
  const auto properties = propertiesOf(handle);
  const uint64_t slm = properties ? properties->localMemSize : kernel.ownSlm;
  kernel.mayAddSlm = slm != kernel.ownSlm;
  if (std::exchange(kernel.facts.slm, slm) != slm) kernel.name = names_.ofKernel(kernel.mangled.c_str(), kernel.facts);
  return kernel.name;
}

const Kernels::Module& Kernels::moduleOf(ze_module_handle_t handle) {
  const auto [entry, isNew] = modules_.try_emplace(handle);
  if (isNew) {
    const std::string binary = binaryOf(handle);
    entry->second = {keepBinary(log_, binary), registersIn(binary)};
  }
  return entry->second;
}

}  // namespace zescope::tracer
