#pragma once

// JavaScript's values in C++. The JavaScript side has checked them, and a wrong type throws a Napi::Error.
#include <napi.h>

#include <cstdint>
#include <span>
#include <string>

#include "common/driver_error.h"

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

// What `work` gives. A DriverError reaches JavaScript with its `call` and `code`, where others keep only their text.
template <typename Work>
auto keepingCodes(Napi::Env env, Work work) {
  try {
    return work();
  } catch (const DriverError& failure) {
    auto error = Napi::Error::New(env, failure.what());
    error.Set("call", failure.call);
    error.Set("code", failure.code);
    throw error;
  }
}

}  // namespace zescope
