#pragma once

#include <array>
#include <optional>
#include <span>

#include "level-zero/launch/engine.h"

namespace zescope::launch {

using Sizes = std::array<uint32_t, 3>;

// The compiler refused a module. Its text is the build log.
class BuildFailure : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Ticks are as the driver gave them, so they wrap.
struct Timestamps {
  ze_kernel_timestamp_data_t kernel;
  // The host's clock and the device's at one moment before the launch, if the driver can pair them.
  std::optional<std::pair<uint64_t, uint64_t>> hostNsAndTicks;
  // From before that moment until the host saw the end.
  uint64_t elapsedNs;
};

// Commands that go around a launch.
class Bracket {
 public:
  virtual void appendBefore(ze_command_list_handle_t list) = 0;
  virtual void appendAfter(ze_command_list_handle_t list) = 0;

 protected:
  ~Bracket() = default;
};

// SPIR-V, or OpenCL C with its final null.
struct Code {
  std::span<const uint8_t> bytes;
  bool isSource = false;
};

class Kernel {
 public:
  Kernel(Engine& engine, Code code, const std::string& flags, const std::string& name);

  // As they were before any argument was set.
  const ze_kernel_properties_t& properties() const { return properties_; }

  // For each hardware thread, or 0 if the driver does not say.
  uint32_t registers() const { return registers_; }

  // A null value gives a __local argument its size.
  void setArgument(uint32_t index, size_t size, const void* value);
  Timestamps launch(Sizes groupCount, Sizes groupSize, Bracket* bracket = nullptr);

 private:
  Engine& engine_;
  Module module_;
  KernelHandle kernel_;
  HostEvent finished_;
  ze_kernel_properties_t properties_{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  uint32_t registers_ = 0;
};

}  // namespace zescope::launch
