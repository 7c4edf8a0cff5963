#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace zescope {

// A call that failed. JavaScript decides by `call` and `code`, and only shows the text.
class DriverError : public std::runtime_error {
 public:
  DriverError(const std::string& call, const std::string& code) : DriverError(call, code, call + " failed: " + code) {}
  DriverError(std::string call, std::string code, const std::string& text)
      : std::runtime_error(text), call(std::move(call)), code(std::move(code)) {}

  std::string call;
  // Such as "ZE_RESULT_ERROR_DEVICE_LOST".
  std::string code;
};

}  // namespace zescope
