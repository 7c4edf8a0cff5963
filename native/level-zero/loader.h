#pragma once

#include <level_zero/ze_api.h>

#include <string>

#include "common/dynamic_library.h"

namespace zescope::ze {

// The system's loader. Throws when there is none.
const DynamicLibrary& loader();

// For example "ZE_RESULT_ERROR_UNINITIALIZED".
std::string resultName(ze_result_t result);

class Error : public DriverError {
 public:
  Error(const char* call, ze_result_t result) : DriverError(call, resultName(result)), result(result) {}
  const ze_result_t result;
};

inline void check(const char* call, ze_result_t result) {
  if (result != ZE_RESULT_SUCCESS) throw Error(call, result);
}

}  // namespace zescope::ze

// Calls a function of the loader and gives its result. A function that this loader lacks gives UNSUPPORTED_FEATURE,
// as a new loader over an old driver does.
#define ZE_TRY(name, ...)                                                           \
  [&] {                                                                             \
    static auto* const entry = ::zescope::ze::loader().find<decltype(name)>(#name); \
    return entry ? entry(__VA_ARGS__) : ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;        \
  }()

// The same, throwing ze::Error unless it succeeds.
#define ZE_CALL(name, ...) ::zescope::ze::check(#name, ZE_TRY(name, __VA_ARGS__))
