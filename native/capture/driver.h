// The calls below this layer.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <string>

namespace zescope::capture {

inline cl_icd_dispatch driver;

// A property from one of the clGet…Info calls. Zero if there is none.
template <typename Value, typename Query, typename Object>
Value info(Query query, Object object, cl_uint property) {
  Value value{};
  return query(object, property, sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <typename Query, typename Object>
std::string textInfo(Query query, Object object, cl_uint property) {
  size_t size = 0;
  if (query(object, property, 0, nullptr, &size) != CL_SUCCESS || size == 0) return {};
  std::string text(size, '\0');
  if (query(object, property, size, text.data(), nullptr) != CL_SUCCESS) return {};
  return text.c_str();
}

}  // namespace zescope::capture
