#include "common/json.h"

#include <charconv>
#include <cmath>
#include <cstdio>

namespace zescope {

Json::Json(double number) : Json() {
  if (!std::isfinite(number)) return;
  char digits[32];
  encoded_.assign(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
}

Json::Json(std::string_view text) : encoded_("\"") {
  for (const char character : text) {
    if (character == '"' || character == '\\' || static_cast<unsigned char>(character) < ' ') {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\u%04x", character);
      encoded_ += escape;
    } else {
      encoded_ += character;
    }
  }
  encoded_ += '"';
}

Json Json::list(const std::vector<Json>& items) {
  Json json;
  json.encoded_ = '[';
  for (const auto& item : items) {
    if (&item != items.data()) json.encoded_ += ',';
    json.encoded_ += item.encoded_;
  }
  json.encoded_ += ']';
  return json;
}

Json Json::object(const Fields& fields) {
  Json json;
  json.encoded_ = '{';
  for (const auto& field : fields) {
    if (&field != fields.data()) json.encoded_ += ',';
    json.encoded_.append(Json(field.first).encoded_).append(1, ':').append(field.second.encoded_);
  }
  json.encoded_ += '}';
  return json;
}

}  // namespace zescope
