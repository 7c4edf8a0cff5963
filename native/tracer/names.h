#pragma once

#include <level_zero/ze_api.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tracer/log.h"

namespace zescope::tracer {

// The lines of an environment variable, which is how zescope passes lists.
std::vector<std::string> listSetting(const char* variable);

// Names kernels and copies in the log. There is no number for what the user's filter leaves out.
class Names {
 public:
  explicit Names(Log& log) : log_(log), filters_(listSetting("ZESCOPE_TRACE_KERNELS")) {}

  std::optional<uint32_t> ofKernel(const char* mangled);
  std::optional<uint32_t> ofOther(std::string_view name);
  std::optional<uint32_t> ofCopy(ze_context_handle_t context, const void* source, const void* target);

 private:
  uint32_t numberOf(std::string_view name);

  Log& log_;
  const std::vector<std::string> filters_;
  std::map<std::string, uint32_t, std::less<>> numbers_;
};

}  // namespace zescope::tracer
