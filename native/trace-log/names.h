#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace-log/log.h"

namespace zescope::tracer {

// `kPageable` is the host's ordinary memory, which the driver did not allocate.
enum class Memory { kPageable, kPinned, kShared, kDevice };

// What the compiler made of a kernel. The sizes are in bytes.
struct KernelFacts {
  std::optional<uint64_t> simd, registers, spill, privateMemory, slm;
  // From `keepBinary`.
  std::string binary;
  // Where its code was loaded, in the low 32 bits that stall samples give.
  std::optional<uint64_t> address;
};

// Names kernels and copies in the log. What the user's filter leaves out has the number 0.
class Names {
 public:
  explicit Names(Log& log) : log_(log), filters_(listSetting("ZESCOPE_TRACE_KERNELS")) {}

  bool isWanted(const char* mangled) const;
  uint32_t ofKernel(const char* mangled, const KernelFacts& facts = {});
  uint32_t ofCopy(Memory source, Memory target);
  uint32_t ofFill();
  uint32_t ofOther(std::string_view name);

 private:
  Log& log_;
  const std::vector<std::string> filters_;
  uint32_t copies_[4][4] = {}, fill_ = 0;
};

}  // namespace zescope::tracer
