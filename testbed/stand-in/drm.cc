#include <drm/drm.h>

#include <algorithm>
#include <cstring>

#include "drivers.h"
#include "machine.h"
#include "memory.h"

namespace stand_in {

int drmIoctl(const char* driverName, uint32_t request, void* argument) {
  switch (request) {
    case DRM_IOCTL_VERSION: {
      auto& version = *static_cast<drm_version*>(argument);
      if (version.name) memcpy(version.name, driverName, std::min(version.name_len, strlen(driverName)));
      version = {1, 1, 0, strlen(driverName), version.name, 0, version.date, 0, version.desc};
      return 0;
    }
    case DRM_IOCTL_GEM_CLOSE:
      return memory::destroy(static_cast<drm_gem_close*>(argument)->handle) ? 0 : fail(EINVAL);
    // Buffers live in their process, so none can be shared.
    case DRM_IOCTL_PRIME_HANDLE_TO_FD:
    case DRM_IOCTL_PRIME_FD_TO_HANDLE:
      return fail(ENOSYS);
    default:
      return fail(EINVAL);
  }
}

}  // namespace stand_in
