#pragma once

#include <string>

#include "common/dynamic_library.h"
#include "nvml/api.h"

namespace zescope::nvml {

// Throws when there is none.
const DynamicLibrary& library();

// Such as "NVML_ERROR_DRIVER_NOT_LOADED".
std::string resultName(Result result);

inline void check(const char* call, Result result) {
  if (result != kSuccess) throw DriverError(call, resultName(result));
}

}  // namespace zescope::nvml

// Calls a function of the library and gives its result, which is FUNCTION_NOT_FOUND under an older driver.
#define NVML_TRY(name, ...)                                                            \
  [&] {                                                                                \
    static auto* const entry = ::zescope::nvml::library().find<decltype(name)>(#name); \
    return entry ? entry(__VA_ARGS__) : ::zescope::nvml::kFunctionNotFound;            \
  }()

// The same, throwing unless it succeeds.
#define NVML_CALL(name, ...) ::zescope::nvml::check(#name, NVML_TRY(name, __VA_ARGS__))

// Calls a function whose last parameter is its answer, and gives that answer.
#define NVML_GET(Answer, name, ...)                       \
  [&] {                                                   \
    Answer answer{};                                      \
    NVML_CALL(name, __VA_ARGS__ __VA_OPT__(, ) & answer); \
    return answer;                                        \
  }()
