// Kernels, their arguments and their launches.

#include "simulator/compute/kernel.h"

#include <level_zero/ze_ddi.h>

#include <cstring>
#include <numeric>

#include "simulator/driver/newer_api.h"

namespace zescope::sim {
namespace {

using ParameterKind = Parameter::Kind;

struct Kernel : Object, KernelLaunch {
  Kernel(const Module& module, const KernelInfo& kernel) : Object(Kind::kKernel, module.card) {
    info = std::make_shared<KernelInfo>(kernel);
    width = simdWidthOf(kernel);
    program = module.programsByWidth.at(width);
    arguments.resize(kernel.parameters.size());
  }

  ze_kernel_indirect_access_flags_t indirectAccess = 0;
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
  kernel->setGroupSize({x, y, z});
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
  if (parameter.kind == ParameterKind::kImage) return {.image = get<Image>(pointer)};
  if (parameter.kind == ParameterKind::kSampler) return {.sampler = get<Sampler>(pointer)};
  const Region memory(pointer, 0);
  if (pointer && !memory.isAllocated()) reject("the pointer is not in an allocation");
  return {.memory = memory};
}

void zeKernelSetArgumentValue(ze_kernel_handle_t handle, uint32_t index, size_t size, const void* value) {
  const auto kernel = get<Kernel>(handle);
  const Exclusive exclusive(*kernel);
  kernel->setArgument(index, size, value);
}

void zeKernelSetGlobalOffsetExp(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z) {
  get<Kernel>(kernel)->globalOffset = {x, y, z};
}

void zeKernelSetIndirectAccess(ze_kernel_handle_t kernel, ze_kernel_indirect_access_flags_t flags) {
  get<Kernel>(kernel)->indirectAccess = flags;
  if (flags & ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE) exposeDeviceMemory();
}

void zeKernelGetIndirectAccess(ze_kernel_handle_t kernel, ze_kernel_indirect_access_flags_t* out) {
  *out = get<Kernel>(kernel)->indirectAccess;
}

void zeKernelSetCacheConfig(ze_kernel_handle_t kernel, ze_cache_config_flags_t) {
  get<Kernel>(kernel);
}

// The CPU runs a few work-groups at a time, so only one can count on running beside the others.
void zeKernelSuggestMaxCooperativeGroupCount(ze_kernel_handle_t kernel, uint32_t* count) {
  get<Kernel>(kernel);
  *count = 1;
}

void zeKernelGetProperties(ze_kernel_handle_t handle, ze_kernel_properties_t* out) {
  const auto kernel = get<Kernel>(handle);
  auto& properties = blank(out, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  properties.numKernelArgs = kernel->arguments.size();
  properties.requiredGroupSizeX = kernel->info->requiredGroupSize[0];
  properties.requiredGroupSizeY = kernel->info->requiredGroupSize[1];
  properties.requiredGroupSizeZ = kernel->info->requiredGroupSize[2];
  properties.requiredSubgroupSize = kernel->info->requiredWidth;
  properties.maxSubgroupSize = kernel->width;
  properties.maxNumSubgroups = maxGroupSize() / kernel->width;
  properties.localMemSize = kernel->localBytes();
  if (auto* limit = chained<newer::KernelGroupLimit>(out->pNext, newer::KernelGroupLimit::kStype))
    limit->items = maxGroupSize();
}

void zeKernelGetName(ze_kernel_handle_t kernel, size_t* size, char* name) {
  giveText(get<Kernel>(kernel)->info->name, size, name);
}

CpuArgument onCpu(ParameterKind kind, const Argument& argument) {
  if (kind == ParameterKind::kLocal) return {kind, nullptr, argument.localBytes};
  if (kind == ParameterKind::kValue) return {kind, const_cast<char*>(argument.value.data()), argument.value.size()};
  if (const auto& image = argument.image) return {kind, image->pixels.data(), image->pixels.size(), &image->shape};
  if (argument.sampler) return {.kind = kind, .sampler = &argument.sampler->settings};
  const auto bytes = argument.memory.bytes();
  return {kind, bytes.data(), bytes.size()};
}

}  // namespace

void setAll(ze_kernel_handle_t handle, Sizes groupSize, void* const* arguments) {
  sim::zeKernelSetGroupSize(handle, groupSize[0], groupSize[1], groupSize[2]);
  for (uint32_t index = 0; const Parameter& parameter : get<Kernel>(handle)->info->parameters) {
    const bool local = parameter.kind == ParameterKind::kLocal;
    const size_t size = local ? *static_cast<size_t*>(arguments[index]) : parameter.size;
    sim::zeKernelSetArgumentValue(handle, index, size, local ? nullptr : arguments[index]);
    index++;
  }
}

KernelLaunch launchOf(ze_kernel_handle_t handle, const Device& device) {
  const auto kernel = get<Kernel>(handle);
  if (kernel->card != device.card) reject("the kernel was built for another device");
  return *kernel;
}

void KernelLaunch::setArgument(uint32_t index, size_t size, const void* value) {
  failIf(index >= arguments.size(), ZE_RESULT_ERROR_INVALID_ARGUMENT);
  arguments[index] = argumentFor(info->parameters[index], size, value);
}

void KernelLaunch::setGroupSize(Sizes sizes) {
  const auto& required = info->requiredGroupSize;
  failIf(volumeOf(sizes) == 0, ZE_RESULT_ERROR_INVALID_ARGUMENT);
  failIf(volumeOf(sizes) > maxGroupSize() || (required[0] && !std::ranges::equal(required, sizes)),
         ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION);
  groupSize = sizes;
}

size_t KernelLaunch::localBytes() const {
  size_t bytes = info->localBytes;
  for (const auto& argument : arguments) bytes += argument ? argument->localBytes : 0;
  return bytes;
}

void KernelLaunch::validate() const {
  if (std::ranges::count(arguments, false, &std::optional<Argument>::has_value)) reject("an argument is not set");
  failIf(localBytes() > maxLocalBytes(), ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
}

Span KernelLaunch::run(const Device& device) const {
  Launch launch{};
  copyText(launch.name, info->name);
  std::ranges::copy(groupCount, launch.groupCount);
  std::ranges::copy(groupSize, launch.groupSize);
  launch.threads = launch.groups() * ((volumeOf(groupSize) + width - 1) / width);
  return runLogged(device, launch, [&]() -> uint64_t {
    std::vector<CpuArgument> values;
    for (const auto& argument : arguments) values.push_back(onCpu(info->parameters[values.size()].kind, *argument));
    return volumeOf(groupCount) ? program->run(info->name, values, groupCount, groupSize, globalOffset) : 0;
  });
}

SIM_TABLE(zeGetKernelExp, void) {
  setSlot(table, 0, SIM_ENTRY(zeKernelSetGlobalOffsetExp));
}

SIM_TABLE(zeGetKernel, ze_kernel_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeKernelCreate);
  table->pfnDestroy = SIM_ENTRY(zeKernelDestroy);
  table->pfnSetGroupSize = SIM_ENTRY(zeKernelSetGroupSize);
  table->pfnSuggestGroupSize = SIM_ENTRY(zeKernelSuggestGroupSize);
  table->pfnSetArgumentValue = SIM_ENTRY(zeKernelSetArgumentValue);
  table->pfnSetIndirectAccess = SIM_ENTRY(zeKernelSetIndirectAccess);
  table->pfnGetIndirectAccess = SIM_ENTRY(zeKernelGetIndirectAccess);
  table->pfnSetCacheConfig = SIM_ENTRY(zeKernelSetCacheConfig);
  table->pfnSuggestMaxCooperativeGroupCount = SIM_ENTRY(zeKernelSuggestMaxCooperativeGroupCount);
  table->pfnGetProperties = SIM_ENTRY(zeKernelGetProperties);
  table->pfnGetName = SIM_ENTRY(zeKernelGetName);
}

}  // namespace zescope::sim
