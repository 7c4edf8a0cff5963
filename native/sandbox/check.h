#pragma once

#include <cerrno>
#include <string>
#include <system_error>

namespace zescope::sandbox {

// Gives the result of a system call, or throws its errno.
inline int check(long result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return static_cast<int>(result);
}

}  // namespace zescope::sandbox
