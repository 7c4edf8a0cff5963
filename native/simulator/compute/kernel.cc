// Kernels, their arguments and their launches.

#include "simulator/compute/kernel.h"

#include <level_zero/ze_ddi.h>

#include <cstring>
#include <numeric>

namespace zescope::sim {
namespace {

using ParameterKind = Parameter::Kind;

struct Argument {
  std::string value;
  Region memory;
  size_t localBytes = 0;
};

struct Kernel : Object {
  Kernel(const Module& module, const KernelInfo& info)
      : Object(Kind::kKernel, module.card),
        info(info),
        width(simdWidthOf(info)),
        program(module.programsByWidth.at(width)),
        arguments(info.parameters.size()) {}

  size_t localBytes() const {
    size_t bytes = info.localBytes;
    for (const auto& argument : arguments) bytes += argument ? argument->localBytes : 0;
    return bytes;
  }

  const KernelInfo info;
  const uint32_t width;
  const std::shared_ptr<CpuProgram> program;
  std::vector<std::optional<Argument>> arguments;
  Sizes groupSize = {1, 1, 1};
};

uint64_t volumeOf(Sizes sizes) {
  return uint64_t{sizes[0]} * sizes[1] * sizes[2];
}

void zeKernelCreate(ze_module_handle_t handle, const ze_kernel_desc_t* desc, ze_kernel_handle_t* out) {
  const auto module = get<Module>(handle);
  const auto info =
      std::ranges::find(module->kernels, typed(desc, ZE_STRUCTURE_TYPE_KERNEL_DESC).pKernelName, &KernelInfo::name);
  failIf(info == module->kernels.end(), ZE_RESULT_ERROR_INVALID_KERNEL_NAME);
  give(out, *create<Kernel>(module, *module, *info));
}

void zeKernelDestroy(ze_kernel_handle_t kernel) {
  destroy<Kernel>(kernel);
}

void zeKernelSetGroupSize(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z) {
  const auto kernel = get<Kernel>(handle);
  const Exclusive exclusive(*kernel);
  const Sizes sizes = {x, y, z};
  const auto& required = kernel->info.requiredGroupSize;
  failIf(volumeOf(sizes) == 0, ZE_RESULT_ERROR_INVALID_ARGUMENT);
  failIf(volumeOf(sizes) > maxGroupSize() || (required[0] && !std::ranges::equal(required, sizes)),
         ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION);
  kernel->groupSize = sizes;
}

void zeKernelSuggestGroupSize(ze_kernel_handle_t kernel, uint32_t globalX, uint32_t globalY, uint32_t globalZ,
                              uint32_t* x, uint32_t* y, uint32_t* z) {
  constexpr uint32_t kPreferred = 256;
  get<Kernel>(kernel);
  *x = std::gcd(globalX, kPreferred);
  *y = std::gcd(globalY, kPreferred / *x);
  *z = std::gcd(globalZ, kPreferred / *x / *y);
}

Argument argumentFor(const Parameter& parameter, size_t size, const void* value) {
  if (parameter.kind == ParameterKind::kLocal) {
    if (value || size == 0) reject("a __local argument takes a size and no value");
    return {.localBytes = size};
  }
  // Intel's driver takes a value of the wrong size without complaint.
  if (size != parameter.size)
    violation("the size is " + std::to_string(size) + ", not " + std::to_string(parameter.size));
  std::string bytes(parameter.size, '\0');
  if (value) std::memcpy(bytes.data(), value, std::min(size, parameter.size));
  if (parameter.kind == ParameterKind::kValue) return {.value = bytes};
  void* pointer;
  std::memcpy(&pointer, bytes.data(), sizeof pointer);
  const Region memory(pointer, 0);
  if (pointer && !memory.isAllocated()) reject("the pointer is not in an allocation");
  return {.memory = memory};
}

void zeKernelSetArgumentValue(ze_kernel_handle_t handle, uint32_t index, size_t size, const void* value) {
  const auto kernel = get<Kernel>(handle);
  const Exclusive exclusive(*kernel);
  failIf(index >= kernel->arguments.size(), ZE_RESULT_ERROR_INVALID_ARGUMENT);
  kernel->arguments[index] = argumentFor(kernel->info.parameters[index], size, value);
}

void zeKernelSetIndirectAccess(ze_kernel_handle_t kernel, ze_kernel_indirect_access_flags_t) {
  get<Kernel>(kernel);
}

void zeKernelGetProperties(ze_kernel_handle_t handle, ze_kernel_properties_t* out) {
  const auto kernel = get<Kernel>(handle);
  auto& properties = blank(out, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  properties.numKernelArgs = kernel->arguments.size();
  properties.requiredGroupSizeX = kernel->info.requiredGroupSize[0];
  properties.requiredGroupSizeY = kernel->info.requiredGroupSize[1];
  properties.requiredGroupSizeZ = kernel->info.requiredGroupSize[2];
  properties.requiredSubgroupSize = kernel->info.requiredWidth;
  properties.maxSubgroupSize = kernel->width;
  properties.maxNumSubgroups = maxGroupSize() / kernel->width;
  properties.localMemSize = kernel->localBytes();
}

void zeKernelGetName(ze_kernel_handle_t kernel, size_t* size, char* name) {
  giveText(get<Kernel>(kernel)->info.name, size, name);
}

CpuArgument onCpu(ParameterKind kind, const Argument& argument) {
  if (kind == ParameterKind::kLocal) return {kind, nullptr, argument.localBytes};
  if (kind == ParameterKind::kValue) return {kind, const_cast<char*>(argument.value.data()), argument.value.size()};
  const auto bytes = argument.memory.bytes();
  return {kind, bytes.data(), bytes.size()};
}

}  // namespace

void setAll(ze_kernel_handle_t handle, Sizes groupSize, void* const* arguments) {
  sim::zeKernelSetGroupSize(handle, groupSize[0], groupSize[1], groupSize[2]);
  for (uint32_t index = 0; const Parameter& parameter : get<Kernel>(handle)->info.parameters) {
    const bool local = parameter.kind == ParameterKind::kLocal;
    const size_t size = local ? *static_cast<size_t*>(arguments[index]) : parameter.size;
    sim::zeKernelSetArgumentValue(handle, index, size, local ? nullptr : arguments[index]);
    index++;
  }
}

Work prepareLaunch(ze_kernel_handle_t handle, const Device& device, Sizes groupCount) {
  const auto kernel = get<Kernel>(handle);
  if (kernel->card != device.card) reject("the kernel was built for another device");
  if (std::ranges::count(kernel->arguments, false, &std::optional<Argument>::has_value))
    reject("an argument is not set");
  failIf(kernel->localBytes() > maxLocalBytes(), ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
  Launch launch{};
  copyText(launch.name, kernel->info.name);
  std::ranges::copy(groupCount, launch.groupCount);
  std::ranges::copy(kernel->groupSize, launch.groupSize);
  launch.threads = launch.groups() * ((volumeOf(kernel->groupSize) + kernel->width - 1) / kernel->width);

  const auto execute = [kernel, groupCount, groupSize = kernel->groupSize,
                        arguments = kernel->arguments]() -> uint64_t {
    std::vector<CpuArgument> values;
    for (const auto& argument : arguments)
      values.push_back(onCpu(kernel->info.parameters[values.size()].kind, *argument));
    return volumeOf(groupCount) ? kernel->program->run(kernel->info.name, values, groupCount, groupSize) : 0;
  };
  return [&device, launch, execute] { return runLogged(device, launch, execute); };
}

SIM_TABLE(zeGetKernel, ze_kernel_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeKernelCreate);
  table->pfnDestroy = SIM_ENTRY(zeKernelDestroy);
  table->pfnSetGroupSize = SIM_ENTRY(zeKernelSetGroupSize);
  table->pfnSuggestGroupSize = SIM_ENTRY(zeKernelSuggestGroupSize);
  table->pfnSetArgumentValue = SIM_ENTRY(zeKernelSetArgumentValue);
  table->pfnSetIndirectAccess = SIM_ENTRY(zeKernelSetIndirectAccess);
  table->pfnGetProperties = SIM_ENTRY(zeKernelGetProperties);
  table->pfnGetName = SIM_ENTRY(zeKernelGetName);
}

}  // namespace zescope::sim
