#include "level-zero/launch/kernel.h"

#include <algorithm>

#include "common/raw_clock.h"
#include "level-zero/newer_api.h"

namespace zescope::launch {
namespace {

std::string textOf(const BuildLog& log) {
  size_t size = 0;
  if (!log || ZE_TRY(zeModuleBuildLogGetString, log.get(), &size, nullptr) != ZE_RESULT_SUCCESS) return {};
  std::string text(size, '\0');
  ZE_CALL(zeModuleBuildLogGetString, log.get(), &size, text.data());
  return text.c_str();
}

Module build(const Engine& engine, Code code, const std::string& flags) {
  const auto& [bytes, isSource] = code;
  // Intel's compiler ends the process when it is given anything else as SPIR-V.
  constexpr uint8_t kMagic[] = {0x03, 0x02, 0x23, 0x07};
  if (!isSource && (bytes.size() < sizeof kMagic || !std::ranges::equal(bytes.first(sizeof kMagic), kMagic))) {
    throw std::runtime_error("The compiler's output is not SPIR-V");
  }
  ze_module_desc_t desc{
      ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr, ZE_MODULE_FORMAT_IL_SPIRV, bytes.size(), bytes.data(), flags.c_str()};
  // Intel's driver has a format of its own for OpenCL C.
  if (isSource) desc.format = static_cast<ze_module_format_t>(3);
  Module module;
  BuildLog log;
  const auto result = ZE_TRY(zeModuleCreate, engine.context(), engine.device().handle, &desc, module.out(), log.out());
  if (result == ZE_RESULT_ERROR_MODULE_BUILD_FAILURE || result == ZE_RESULT_ERROR_MODULE_LINK_FAILURE) {
    throw BuildFailure(textOf(log));
  }
  ze::check("zeModuleCreate", result);
  return module;
}

}  // namespace

Kernel::Kernel(Engine& engine, Code code, const std::string& flags, const std::string& name)
    : engine_(engine), module_(build(engine, code, flags)), finished_(engine, ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP) {
  const ze_kernel_desc_t desc{.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name.c_str()};
  ZE_CALL(zeKernelCreate, module_.get(), &desc, kernel_.out());
  ZE_CALL(zeKernelGetProperties, kernel_.get(), &properties_);
  // Asked apart, since a validation layer may refuse a structure that is not in the specification.
  ze::newer::KernelRegisterFileSize file;
  ze_kernel_properties_t chained{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES, &file};
  if (ZE_TRY(zeKernelGetProperties, kernel_.get(), &chained) == ZE_RESULT_SUCCESS) registers_ = file.registers;
}

void Kernel::setArgument(uint32_t index, size_t size, const void* value) {
  ZE_CALL(zeKernelSetArgumentValue, kernel_.get(), index, size, value);
}

Timestamps Kernel::launch(Sizes groupCount, Sizes groupSize, Bracket* bracket) {
  ZE_CALL(zeKernelSetGroupSize, kernel_.get(), groupSize[0], groupSize[1], groupSize[2]);
  ZE_CALL(zeEventHostReset, finished_.get());
  Timestamps timestamps{};
  const uint64_t beforeNs = rawClockNs();
  uint64_t hostNs = 0, ticks = 0;
  if (ZE_TRY(zeDeviceGetGlobalTimestamps, engine_.device().handle, &hostNs, &ticks) == ZE_RESULT_SUCCESS) {
    timestamps.hostNsAndTicks = {hostNs, ticks};
  }
  engine_.run([&](auto list) {
    const ze_group_count_t groups{groupCount[0], groupCount[1], groupCount[2]};
    if (bracket) bracket->appendBefore(list);
    ZE_CALL(zeCommandListAppendLaunchKernel, list, kernel_.get(), &groups, finished_.get(), 0, nullptr);
    if (bracket) bracket->appendAfter(list);
  });
  timestamps.elapsedNs = rawClockNs() - beforeNs;
  // The queue is idle, so an event that is still not ready belongs to a driver that writes no timestamps.
  ze_kernel_timestamp_result_t result{};
  const auto status = ZE_TRY(zeEventQueryKernelTimestamp, finished_.get(), &result);
  if (status != ZE_RESULT_NOT_READY) ze::check("zeEventQueryKernelTimestamp", status);
  timestamps.kernel = result.global;
  return timestamps;
}

}  // namespace zescope::launch
