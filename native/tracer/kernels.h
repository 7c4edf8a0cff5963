#pragma once

#include <level_zero/ze_api.h>

#include <unordered_map>

#include "trace-log/names.h"
#include "tracer/newer_api.h"

namespace zescope::tracer {

// The program's kernels, and what the compiler made of them.
class Kernels {
 public:
  Kernels(Log& log, Names& names) : log_(log), names_(names) {}

  void addDriver(ze_driver_handle_t driver);
  void add(ze_kernel_handle_t handle, ze_module_handle_t module, const char* mangled);
  void setGroupSize(ze_kernel_handle_t handle, GroupSize size) { kernels_[handle].groupSize = size; }
  void remove(ze_kernel_handle_t handle) { kernels_.erase(handle); }
  void removeModule(ze_module_handle_t module) { modules_.erase(module); }
  LaunchRecord describe(ze_kernel_handle_t handle, const ze_group_count_t* groups);
  // Arguments can add to a kernel's local memory, which is part of its name's details.
  uint32_t nameAsLaunched(ze_kernel_handle_t handle);

 private:
  struct Kernel {
    uint32_t name;
    GroupSize groupSize;
    std::string mangled;
    KernelFacts facts;
    uint64_t ownSlm;
    // Until a launch shows that its arguments add nothing.
    bool mayAddSlm;
  };
  struct Module {
    std::string binary;
    std::unordered_map<std::string, uint64_t> registers;
  };

  const Module& moduleOf(ze_module_handle_t handle);
  std::optional<uint64_t> addressOf(ze_kernel_handle_t handle) const;

  Log& log_;
  Names& names_;
  ze_driver_handle_t driver_ = nullptr;
  // Intel's zexKernelGetBaseAddress.
  ze_result_t (*getAddress_)(void* kernel, uint64_t* address) = nullptr;
  std::unordered_map<ze_kernel_handle_t, Kernel> kernels_;
  std::unordered_map<ze_module_handle_t, Module> modules_;
};

}  // namespace zescope::tracer
