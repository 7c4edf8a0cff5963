// The ioctls of the two kernel drivers. Each returns as ioctl does.
#pragma once

#include <cstdint>

struct drm_xe_device_query;

namespace stand_in {

/** An Arc B580. */
int xeIoctl(uint32_t request, void* argument);
int xeQuery(drm_xe_device_query& query);

/** A Tiger Lake with 96 execution units. */
int i915Ioctl(uint32_t request, void* argument);

/** Those that DRM answers for every driver. */
int drmIoctl(const char* driverName, uint32_t request, void* argument);

}  // namespace stand_in
