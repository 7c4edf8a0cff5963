#pragma once

#include <dlfcn.h>

#include <string>

#include "common/driver_error.h"

namespace zescope {

// A system library opened at run time, so that its absence is an error message and not a failed start.
// It is never closed: drivers leave threads and exit handlers behind that would run unmapped code.
class DynamicLibrary {
 public:
  explicit DynamicLibrary(const char* name) : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
    if (handle_) return;
    // dlopen has no codes. Its text starts with the name of the file that it could not find, which may be a dependency.
    const std::string said = dlerror();
    const bool absent = said.starts_with(std::string(name) + ": cannot open shared object file");
    throw DriverError("dlopen", absent ? "LIBRARY_ABSENT" : "LIBRARY_BROKEN", "Cannot open " + said);
  }

  // Null when the library lacks the function.
  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle_, name));
  }

 private:
  void* handle_;
};

}  // namespace zescope
