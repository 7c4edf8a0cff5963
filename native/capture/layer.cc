// What an OpenCL loader calls in a library that OPENCL_LAYERS names.
#include <cstring>

#include "capture/launches.h"
#include "capture/objects.h"
#include "capture/spool.h"

using namespace zescope::capture;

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
  constexpr cl_uint kEntries = sizeof layer / sizeof(void*);
  if (!below || !ownEntries || !own || entries < kEntries) return CL_INVALID_VALUE;
  // Listed twice, the layer would call itself.
  if (driver.clGetPlatformIDs || !spool::open()) return CL_INVALID_OPERATION;
  layer = driver = *below;
  watchObjects(layer);
  watchLaunches(layer);
  *ownEntries = kEntries;
  *own = &layer;
  return CL_SUCCESS;
}
