// What an OpenCL loader calls in a library that OPENCL_LAYERS names.
#include <algorithm>
#include <cstring>

#include "opencl-layer/driver.h"

using zescope::driver;

extern "C" [[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info property, size_t room, void* value,
                                                                size_t* size) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (property != CL_LAYER_API_VERSION || (value && room < sizeof version)) return CL_INVALID_VALUE;
  if (value) std::memcpy(value, &version, sizeof version);
  if (size) *size = sizeof version;
  return CL_SUCCESS;
}

extern "C" [[gnu::visibility("default")]] cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* below,
                                                             cl_uint* ownEntries, const cl_icd_dispatch** own) {
  static cl_icd_dispatch layer;
  if (!below || !ownEntries || !own) return CL_INVALID_VALUE;
  // Listed twice, the layer would call itself.
  if (driver.clGetPlatformIDs) return CL_INVALID_OPERATION;
  // The loader may be older than our headers.
  *ownEntries = std::min<cl_uint>(entries, sizeof layer / sizeof(void*));
  std::memcpy(&driver, below, *ownEntries * sizeof(void*));
  layer = driver;
  *own = &layer;
  return zescope::startLayer(layer) ? CL_SUCCESS : CL_INVALID_OPERATION;
}
