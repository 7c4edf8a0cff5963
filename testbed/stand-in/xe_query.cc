#include <drm/xe_drm.h>
#include <linux/capability.h>

#include <cstring>

#include "drivers.h"
#include "machine.h"

namespace stand_in {

namespace {

/** The shape of most answers. */
template <typename Item, size_t kCount>
struct Counted {
  uint64_t count = kCount;
  Item items[kCount];
};

/** A size of 0 asks for the size, and any other must be exact. */
template <typename Answer>
int answer(drm_xe_device_query& query, const Answer& data) {
  if (query.size != 0 && query.size != sizeof data) return fail(EINVAL);
  if (query.size != 0) memcpy(reinterpret_cast<void*>(query.data), &data, sizeof data);
  query.size = sizeof data;
  return 0;
}

int config(drm_xe_device_query& query) {
  const uint64_t deviceId = 0xe20b, alignment = 4096, addressBits = 48, priority = capable(CAP_SYS_NICE) ? 2 : 1;
  const uint64_t flags = DRM_XE_QUERY_CONFIG_FLAG_HAS_VRAM | DRM_XE_QUERY_CONFIG_FLAG_HAS_LOW_LATENCY;
  return answer(query, Counted<uint64_t, 5>{.items = {deviceId, flags, alignment, addressBits, priority}});
}

int engines(drm_xe_device_query& query) {
  return answer(query, Counted<drm_xe_engine, 7>{.items = {
                                                     {{DRM_XE_ENGINE_CLASS_RENDER, 0, 0}},
                                                     {{DRM_XE_ENGINE_CLASS_COPY, 0, 0}},
                                                     {{DRM_XE_ENGINE_CLASS_COMPUTE, 0, 0}},
                                                     {{DRM_XE_ENGINE_CLASS_VIDEO_DECODE, 0, 1}},
                                                     {{DRM_XE_ENGINE_CLASS_VIDEO_DECODE, 1, 1}},
                                                     {{DRM_XE_ENGINE_CLASS_VIDEO_ENHANCE, 0, 1}},
                                                     {{DRM_XE_ENGINE_CLASS_VIDEO_ENHANCE, 1, 1}},
                                                 }});
}

int memoryRegions(drm_xe_device_query& query) {
  // Older kernels give `used` only to CAP_PERFMON.
  const bool isHidden = hasFault("hides-memory-use") && !capable(CAP_PERFMON);
  const uint64_t total = planted("memory-bytes"), used = isHidden ? 0 : planted("memory-used-bytes");
  const drm_xe_mem_region host{DRM_XE_MEM_REGION_CLASS_SYSMEM, 0, 4096, 16384 * kMiB};
  const drm_xe_mem_region device{DRM_XE_MEM_REGION_CLASS_VRAM, 1, 65536, total, used, total, used};
  return answer(query, Counted<drm_xe_mem_region, 2>{.items = {host, device}});
}

int gts(drm_xe_device_query& query) {
  constexpr uint64_t kNear = 1 << 1, kFar = 1 << 0;
  const drm_xe_gt main{DRM_XE_QUERY_GT_TYPE_MAIN, 0, 0, {}, kTicksPerSecond, kNear, kFar, 20, 1, 0};
  const drm_xe_gt media{DRM_XE_QUERY_GT_TYPE_MEDIA, 0, 1, {}, kTicksPerSecond, kNear, kFar, 13, 1, 0};
  return answer(query, Counted<drm_xe_gt, 2>{.items = {main, media}});
}

int hardwareTable(drm_xe_device_query& query) {
  struct Entry {
    uint32_t key, length, value;
  };
  const Entry entries[] = {
      {1, 1, 5},      // Slices
      {2, 1, 20},     // Xe cores
      {3, 1, 8},      // XVEs in a core
      {10, 1, 6},     // Memory channels
      {11, 1, 4},     // GDDR6
      {15, 1, 8},     // Threads in an XVE
      {62, 1, 64},    // The size of the command streamer's buffer, in kB
      {64, 1, 1024},  // An L3 bank, in kB
      {65, 1, 128},   // SLM, in kB
  };
  return answer(query, entries);
}

int topology(drm_xe_device_query& query) {
  struct Mask {
    uint16_t gt, type;
    uint32_t bytes;
    uint64_t bits;
  };
  const Mask masks[] = {
      {0, DRM_XE_TOPO_DSS_GEOMETRY, 8, 0xfffff},
      {0, DRM_XE_TOPO_DSS_COMPUTE, 8, 0xfffff},
      {0, DRM_XE_TOPO_L3_BANK, 8, 0x3ffff},
      {0, DRM_XE_TOPO_SIMD16_EU_PER_DSS, 8, 0xff},
  };
  return answer(query, masks);
}

int engineCycles(drm_xe_device_query& query) {
  drm_xe_query_engine_cycles cycles{};
  if (query.size == sizeof cycles) memcpy(&cycles, reinterpret_cast<void*>(query.data), sizeof cycles);
  cycles.width = 64;
  cycles.cpu_timestamp = nowNs(cycles.clockid);
  cycles.engine_cycles = ticks();
  return answer(query, cycles);
}

}  // namespace

int xeQuery(drm_xe_device_query& query) {
  if (query.extensions || query.reserved[0] || query.reserved[1]) return fail(EINVAL);
  switch (query.query) {
    case DRM_XE_DEVICE_QUERY_CONFIG:
      return config(query);
    case DRM_XE_DEVICE_QUERY_ENGINES:
      return engines(query);
    case DRM_XE_DEVICE_QUERY_MEM_REGIONS:
      return memoryRegions(query);
    case DRM_XE_DEVICE_QUERY_GT_LIST:
      return gts(query);
    case DRM_XE_DEVICE_QUERY_HWCONFIG:
      return hardwareTable(query);
    case DRM_XE_DEVICE_QUERY_GT_TOPOLOGY:
      return topology(query);
    case DRM_XE_DEVICE_QUERY_ENGINE_CYCLES:
      return engineCycles(query);
    // There are no counters, and no firmware.
    case DRM_XE_DEVICE_QUERY_EU_STALL:
    case DRM_XE_DEVICE_QUERY_UC_FW_VERSION:
    case DRM_XE_DEVICE_QUERY_PXP_STATUS:
      return fail(ENODEV);
    case DRM_XE_DEVICE_QUERY_OA_UNITS:
      return answer(query, uint64_t{0});
    default:
      return fail(EINVAL);
  }
}

}  // namespace stand_in
