// What the core API says about a device.

#include <level_zero/ze_ddi.h>

#include "common/raw_clock.h"
#include "simulator/driver/driver.h"
#include "simulator/driver/newer_api.h"

namespace zescope::sim {
namespace {

constexpr uint16_t kIntel = 0x8086;

uint32_t tileCount(const Device& device) {
  return device.tileIndices().size();
}

void zeDeviceGet(ze_driver_handle_t driver, uint32_t* count, ze_device_handle_t* devices) {
  listHandles(get<Driver>(driver)->devices, count, devices);
}

void zeDeviceGetSubDevices(ze_device_handle_t device, uint32_t* count, ze_device_handle_t* devices) {
  listHandles(get<Device>(device)->subDevices, count, devices);
}

void zeDeviceGetRootDevice(ze_device_handle_t handle, ze_device_handle_t* out) {
  const Device* root = get<Device>(handle)->root;
  *out = root ? static_cast<ze_device_handle_t>(root->handle) : nullptr;
}

void zeDeviceGetProperties(ze_device_handle_t handle, ze_device_properties_t* out) {
  const auto device = get<Device>(handle);
  const bool perSecond = out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  describe(*device, blank(out, perSecond ? out->stype : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES));
  if (auto* eus = chained<ze_eu_count_ext_t>(out->pNext, ZE_STRUCTURE_TYPE_EU_COUNT_EXT)) {
    eus->numTotalEUs = model().eus() * tileCount(*device);
  }
  using Mutable = newer::MutableListProperties;
  if (auto* lists = chained<Mutable>(out->pNext, Mutable::kStype)) lists->commandFlags = Mutable::kAllOfALaunch;
  if (auto* ip = chained<newer::IpVersion>(out->pNext, newer::IpVersion::kStype)) ip->version = model().ipVersion;
}

void zeDeviceGetComputeProperties(ze_device_handle_t device, ze_device_compute_properties_t* out) {
  get<Device>(device);
  auto& properties = blank(out, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  properties.maxTotalGroupSize = maxGroupSize();
  properties.maxGroupSizeX = properties.maxGroupSizeY = properties.maxGroupSizeZ = maxGroupSize();
  properties.maxGroupCountX = properties.maxGroupCountY = properties.maxGroupCountZ = UINT32_MAX;
  properties.maxSharedLocalMemory = maxLocalBytes();
  for (uint32_t size = model().euWidth; size <= 32; size *= 2) {
    properties.subGroupSizes[properties.numSubGroupSizes++] = size;
  }
}

void zeDeviceGetModuleProperties(ze_device_handle_t device, ze_device_module_properties_t* out) {
  get<Device>(device);
  auto& properties = blank(out, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  properties.spirvVersionSupported = ZE_MAKE_VERSION(1, 2);
  properties.flags = ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS | ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_DP4A;
  properties.fp32flags = ZE_DEVICE_FP_FLAG_INF_NAN | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST | ZE_DEVICE_FP_FLAG_FMA;
  properties.fp16flags = properties.fp32flags;
  if (model().hasWideEus()) {
    properties.flags |= ZE_DEVICE_MODULE_FLAG_FP64;
    properties.fp64flags = properties.fp32flags;
  }
  properties.maxArgumentsSize = 2048;
  properties.printfBufferSize = 4 << 20;
}

void zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t device, uint32_t* count,
                                            ze_command_queue_group_properties_t* out) {
  get<Device>(device);
  list(kOrdinals, count, out, [](auto& group, uint32_t ordinal) {
    blank(&group, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
    group.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    if (ordinal == kComputeOrdinal) {
      group.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_METRICS;
    }
    group.maxMemoryFillPatternSize = 128;
    group.numQueues = 1;
  });
}

void zeDeviceGetMemoryProperties(ze_device_handle_t handle, uint32_t* count, ze_device_memory_properties_t* out) {
  const auto device = get<Device>(handle);
  list(1, count, out, [&](auto& memory, uint32_t) {
    blank(&memory, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
    memory.maxBusWidth = 64;
    memory.totalSize = model().memoryBytes * tileCount(*device);
    copyText(memory.name, model().family == Family::kMax ? "HBM" : "DDR");
  });
}

void zeDeviceGetMemoryAccessProperties(ze_device_handle_t device, ze_device_memory_access_properties_t* out) {
  get<Device>(device);
  auto& properties = blank(out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  properties.hostAllocCapabilities = properties.deviceAllocCapabilities =
      properties.sharedSingleDeviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
}

void zeDeviceGetImageProperties(ze_device_handle_t device, ze_device_image_properties_t* out) {
  get<Device>(device);
  auto& properties = blank(out, ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
  if (!model().hasImages()) return;
  properties.maxImageDims1D = properties.maxImageDims2D = kMaxImageSize;
  properties.maxImageDims3D = kMax3dImageSize;
  properties.maxSamplers = 16;
  properties.maxReadImageArgs = properties.maxWriteImageArgs = 128;
}

void zeDeviceGetP2PProperties(ze_device_handle_t device, ze_device_handle_t peer, ze_device_p2p_properties_t* out) {
  const bool oneCard = get<Device>(device)->card == get<Device>(peer)->card;
  blank(out, ZE_STRUCTURE_TYPE_DEVICE_P2P_PROPERTIES).flags = oneCard ? ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS : 0;
}

void zeDeviceCanAccessPeer(ze_device_handle_t device, ze_device_handle_t peer, ze_bool_t* out) {
  *out = get<Device>(device)->card == get<Device>(peer)->card;
}

void zeDeviceGetCacheProperties(ze_device_handle_t device, uint32_t* count, ze_device_cache_properties_t* out) {
  get<Device>(device);
  list(1, count, out, [](auto& cache, uint32_t) {
    const size_t bytes = model().family == Family::kBattlemage ? 18 << 20 : size_t{model().eus()} * 32768;
    blank(&cache, ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES).cacheSize = bytes;
  });
}

void zeDevicePciGetPropertiesExt(ze_device_handle_t device, ze_pci_ext_properties_t* out) {
  auto& properties = blank(out, ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
  properties.address = {0, pciBusOf(get<Device>(device)->card), pciDevice(), 0};
  properties.maxSpeed = {-1, -1, -1};
}

void zeDeviceGetStatus(ze_device_handle_t device) {
  requirePresent(get<Device>(device)->card);
}

void zeDeviceGetGlobalTimestamps(ze_device_handle_t device, uint64_t* hostNs, uint64_t* ticks) {
  const int card = get<Device>(device)->card;
  requirePresent(card);
  const Lock lock;
  *hostNs = rawClockNs();
  *ticks = lowBits(state().cards[card].clock.ticksAt(*hostNs), deviceTimestampBits());
}

}  // namespace

std::vector<int> Device::tileIndices() const {
  if (subDevices.empty()) return {std::max(tile, 0)};
  std::vector<int> indices;
  for (const auto& subDevice : subDevices) indices.push_back(subDevice->tile);
  return indices;
}

uint32_t pciBusOf(int card) {
  return model().integrated() ? 0 : model().cards == 1 ? 0x03 : 0x29 + 0x11 * card;
}

uint32_t pciDevice() {
  return model().integrated() ? 2 : 0;
}

// Intel's layout: vendor, device, revision, PCI domain, bus, device and function, and last the tile plus one.
ze_device_uuid_t uuidOf(int card, int tile) {
  const auto byte = [](uint32_t value) { return static_cast<uint8_t>(value); };
  return {{byte(kIntel), byte(kIntel >> 8), byte(model().deviceId), byte(model().deviceId >> 8), 8, 0, 0, 0,
           byte(pciBusOf(card)), byte(pciDevice()), 0, 0, 0, 0, 0, byte(tile + 1)}};
}

uint32_t deviceTimestampBits() {
  return isXe2() ? 64 : 36;
}

uint32_t kernelTimestampBits() {
  return conditions().kernelTimestampBits ?: isXe2() ? 64 : 32;
}

void describe(const Device& device, ze_device_properties_t& properties) {
  const Model& gpu = model();
  properties.type = ZE_DEVICE_TYPE_GPU;
  properties.vendorId = kIntel;
  properties.deviceId = gpu.deviceId;
  properties.flags = gpu.integrated() ? ZE_DEVICE_PROPERTY_FLAG_INTEGRATED : 0;
  if (device.root) properties.flags |= ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE;
  properties.subdeviceId = device.root ? device.tile : 0;
  properties.coreClockRate = static_cast<uint32_t>(gpu.maxMhz);
  properties.maxMemAllocSize = kMaxAllocationBytes;
  properties.maxHardwareContexts = 65536;
  properties.numThreadsPerEU = gpu.threadsPerEu;
  properties.physicalEUSimdWidth = gpu.euWidth;
  properties.numEUsPerSubslice = gpu.eusPerCore;
  properties.numSubslicesPerSlice = gpu.coresPerSlice;
  properties.numSlices = gpu.slices * tileCount(device);
  const bool perSecond = properties.stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  properties.timerResolution = perSecond ? gpu.ticksPerSecond : 1'000'000'000 / gpu.ticksPerSecond;
  properties.timestampValidBits = deviceTimestampBits();
  properties.kernelTimestampValidBits = kernelTimestampBits();
  properties.uuid = uuidOf(device.card, device.tile);
  copyText(properties.name, gpu.name);
}

SIM_TABLE(zeGetDevice, ze_device_dditable_t) {
  table->pfnGet = SIM_ENTRY(zeDeviceGet);
  table->pfnGetSubDevices = SIM_ENTRY(zeDeviceGetSubDevices);
  table->pfnGetProperties = SIM_ENTRY(zeDeviceGetProperties);
  table->pfnGetComputeProperties = SIM_ENTRY(zeDeviceGetComputeProperties);
  table->pfnGetModuleProperties = SIM_ENTRY(zeDeviceGetModuleProperties);
  table->pfnGetCommandQueueGroupProperties = SIM_ENTRY(zeDeviceGetCommandQueueGroupProperties);
  table->pfnGetMemoryProperties = SIM_ENTRY(zeDeviceGetMemoryProperties);
  table->pfnGetCacheProperties = SIM_ENTRY(zeDeviceGetCacheProperties);
  table->pfnGetMemoryAccessProperties = SIM_ENTRY(zeDeviceGetMemoryAccessProperties);
  table->pfnGetImageProperties = SIM_ENTRY(zeDeviceGetImageProperties);
  table->pfnGetP2PProperties = SIM_ENTRY(zeDeviceGetP2PProperties);
  table->pfnCanAccessPeer = SIM_ENTRY(zeDeviceCanAccessPeer);
  table->pfnGetStatus = SIM_ENTRY(zeDeviceGetStatus);
  table->pfnGetGlobalTimestamps = SIM_ENTRY(zeDeviceGetGlobalTimestamps);
  table->pfnPciGetPropertiesExt = SIM_ENTRY(zeDevicePciGetPropertiesExt);
  if (offers(version, 7)) setSlot(table, 18, SIM_ENTRY(zeDeviceGetRootDevice));
}

}  // namespace zescope::sim
