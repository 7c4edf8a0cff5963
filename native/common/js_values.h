#pragma once

// JavaScript's values in C++. The JavaScript side has checked them, and a wrong type throws a Napi::Error.
#include <napi.h>

#include <cstdint>
#include <span>
#include <string>

namespace zescope {

inline uint32_t uintOf(const Napi::Value& value) {
  return value.As<Napi::Number>().Uint32Value();
}

inline size_t sizeOf(const Napi::Value& value) {
  return static_cast<size_t>(value.As<Napi::Number>().Int64Value());
}

inline std::string textOf(const Napi::Value& value) {
  return value.As<Napi::String>().Utf8Value();
}

// The array's own memory, which lasts only as long as the array.
inline std::span<uint8_t> bytesOf(const Napi::Value& value) {
  auto array = value.As<Napi::Uint8Array>();
  return {array.Data(), array.ByteLength()};
}

}  // namespace zescope
