#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace zescope {

// An encoded JSON value. Telemetry is a few hundred values a second, and text takes them to the server unopened.
class Json {
 public:
  using Fields = std::vector<std::pair<std::string, Json>>;

  Json() : encoded_("null") {}
  Json(double number);
  Json(std::string_view text);
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(const std::string& text) : Json(std::string_view(text)) {}
  template <std::integral Integer>
  Json(Integer number) : Json(static_cast<double>(number)) {}

  static Json list(const std::vector<Json>& items);
  static Json object(const Fields& fields);

  const std::string& encoded() const { return encoded_; }

 private:
  std::string encoded_;
};

}  // namespace zescope
