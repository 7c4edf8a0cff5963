#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace zescope {

// A system library opened at run time, so that its absence is an error message and not a failed start.
// It is never closed: drivers leave threads and exit handlers behind that would run unmapped code.
class DynamicLibrary {
 public:
  explicit DynamicLibrary(const char* name) : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
    if (!handle_) throw std::runtime_error(std::string("Cannot open ") + dlerror());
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
