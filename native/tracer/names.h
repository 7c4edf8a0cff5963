#pragma once

#include <level_zero/ze_api.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tracer/log.h"

namespace zescope::tracer {

// The lines of an environment variable, which is how zescope passes lists.
std::vector<std::string> listSetting(const char* variable);

// Names kernels and copies in the log. What the user's filter leaves out has the number 0.
class Names {
 public:
  explicit Names(Log& log) : log_(log), filters_(listSetting("ZESCOPE_TRACE_KERNELS")) {}

  uint32_t ofKernel(const char* mangled);
  uint32_t ofOther(std::string_view name);
  uint32_t ofCopy(ze_context_handle_t context, const void* source, const void* target);

 private:
  uint32_t numberOf(std::string_view name);

  Log& log_;
  const std::vector<std::string> filters_;
  std::map<std::string, uint32_t, std::less<>> numbers_;
};

}  // namespace zescope::tracer
