// What zescope's OpenCL layers share: the calls below them.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <string>
#include <vector>

namespace zescope {

inline cl_icd_dispatch driver;

// Each layer defines this, to put its own functions in a copy of the driver's. False if it has nothing to do.
bool startLayer(cl_icd_dispatch& layer);

// A property from one of the clGet…Info calls, given its objects and then its name. Zero if there is none.
template <typename Value, typename Query, typename... Question>
Value info(Query query, Question... question) {
  Value value{};
  return query(question..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <typename Item, typename Query, typename Object>
std::vector<Item> listInfo(Query query, Object object, cl_uint property) {
  size_t size = 0;
  if (query(object, property, 0, nullptr, &size) != CL_SUCCESS || size == 0) return {};
  std::vector<Item> items(size / sizeof(Item));
  return query(object, property, size, items.data(), nullptr) == CL_SUCCESS ? items : std::vector<Item>{};
}

template <typename Query, typename Object>
std::string textInfo(Query query, Object object, cl_uint property) {
  std::vector<char> text = listInfo<char>(query, object, property);
  text.push_back('\0');
  return text.data();
}

}  // namespace zescope
