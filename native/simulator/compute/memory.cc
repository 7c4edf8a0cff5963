#include "simulator/compute/memory.h"

#include <level_zero/ze_ddi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>

namespace zescope::sim {
namespace {

// What follows an allocation and faults when touched.
constexpr size_t kGuardBytes = 1 << 16;

std::mutex mutex;
std::shared_mutex moving;
std::atomic<bool> exposed = false;
auto& byAddress = *new std::map<const uint8_t*, std::shared_ptr<Allocation>>;

uint8_t* reserve(size_t size, bool accessible) {
  void* memory = mmap(nullptr, size + kGuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  failIf(memory == MAP_FAILED, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY);
  if (!accessible || mprotect(memory, size, PROT_READ | PROT_WRITE) == 0) return static_cast<uint8_t*>(memory);
  munmap(memory, size + kGuardBytes);
  throw Failure{ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY};
}

std::shared_ptr<Allocation> allocationAt(const void* pointer) {
  const auto* address = static_cast<const uint8_t*>(pointer);
  const std::lock_guard guard(mutex);
  auto found = byAddress.upper_bound(address);
  if (found == byAddress.begin()) return nullptr;
  --found;
  return address < found->first + found->second->size ? found->second : nullptr;
}

void allocate(ze_context_handle_t context, ze_memory_type_t type, ze_device_handle_t handle, size_t size, void** out) {
  failIf(size == 0 || size > kMaxAllocationBytes, ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
  Device* device = handle ? get<Device>(handle).get() : nullptr;
  if (device) {
    requirePresent(device->card);
    const uint64_t capacity = model().memoryBytes * model().tiles;
    failIf(ownProcess().memoryBytes[device->card] + size > capacity, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
  }
  const auto pinned = pinMemory();
  const auto allocation = create<Allocation>(get<Context>(context), type, device, size);
  const std::lock_guard guard(mutex);
  byAddress[allocation->address] = allocation;
  *out = allocation->address;
}

void zeMemAllocDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t* desc, size_t size, size_t,
                      ze_device_handle_t device, void** out) {
  typed(desc, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  get<Device>(device);
  allocate(context, ZE_MEMORY_TYPE_DEVICE, device, size, out);
}

void zeMemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t* desc, size_t size, size_t,
                    void** out) {
  typed(desc, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  allocate(context, ZE_MEMORY_TYPE_HOST, nullptr, size, out);
}

void zeMemAllocShared(ze_context_handle_t context, const ze_device_mem_alloc_desc_t* onDevice,
                      const ze_host_mem_alloc_desc_t* onHost, size_t size, size_t, ze_device_handle_t device,
                      void** out) {
  typed(onDevice, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  typed(onHost, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  allocate(context, ZE_MEMORY_TYPE_SHARED, device, size, out);
}

void release(ze_context_handle_t context, void* pointer, bool deferred) {
  get<Context>(context);
  const auto allocation = allocationAt(pointer);
  if (!allocation || allocation->address != pointer) reject("the pointer is not that of an allocation");
  allocation->freed = !deferred;
  retire(*allocation);
  const std::lock_guard guard(mutex);
  byAddress.erase(allocation->address);
}

void zeMemFree(ze_context_handle_t context, void* pointer) {
  release(context, pointer, false);
}

// Either policy lets the commands that were submitted go on using the memory.
void zeMemFreeExt(ze_context_handle_t context, const ze_memory_free_ext_desc_t* desc, void* pointer) {
  release(context, pointer, typed(desc, ZE_STRUCTURE_TYPE_MEMORY_FREE_EXT_DESC).freePolicy != 0);
}

void zeMemGetAllocProperties(ze_context_handle_t context, const void* pointer, ze_memory_allocation_properties_t* out,
                             ze_device_handle_t* device) {
  get<Context>(context);
  auto& properties = blank(out, ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  const auto allocation = allocationAt(pointer);
  if (device) *device = nullptr;
  if (!allocation) return;
  properties.type = allocation->type;
  properties.id = reinterpret_cast<uintptr_t>(allocation->handle);
  properties.pageSize = kGuardBytes;
  if (device && allocation->device) give(device, *allocation->device);
}

void zeMemGetAddressRange(ze_context_handle_t context, const void* pointer, void** base, size_t* size) {
  get<Context>(context);
  const auto allocation = allocationAt(pointer);
  failIf(!allocation, ZE_RESULT_ERROR_UNKNOWN);
  if (base) *base = allocation->address;
  if (size) *size = allocation->size;
}

}  // namespace

Allocation::Allocation(ze_memory_type_t type, Device* device, size_t size)
    : Object(Kind::kMemory, device ? device->card : -1), type(type), device(device), size(size) {
  bytes = reserve(size, true);
  address = type == ZE_MEMORY_TYPE_DEVICE && !exposed ? reserve(size, false) : bytes;
  if (device) std::atomic_ref(ownProcess().memoryBytes[card]) += size;
}

Allocation::~Allocation() {
  if (device) std::atomic_ref(ownProcess().memoryBytes[card]) -= size;
  if (address != bytes) munmap(address, size + kGuardBytes);
  munmap(bytes, size + kGuardBytes);
}

Region::Region(const void* pointer, size_t size)
    : allocation_(allocationAt(pointer)), asGiven_(static_cast<uint8_t*>(const_cast<void*>(pointer)), size) {
  if (allocation_ && size > allocation_->size - (asGiven_.data() - allocation_->address))
    reject("the range runs past the end of its allocation", ZE_RESULT_ERROR_INVALID_SIZE);
}

std::span<uint8_t> Region::bytes() const {
  if (!allocation_) return asGiven_;
  if (allocation_->freed) violation("a command uses memory that was freed");
  return std::span(allocation_->bytes, allocation_->size).subspan(asGiven_.data() - allocation_->address);
}

void exposeDeviceMemory() {
  if (exposed) return;
  const std::scoped_lock guard(moving, mutex);
  for (const auto& [address, allocation] : byAddress) {
    if (allocation->bytes == address) continue;
    const size_t size = allocation->size, pages = (size + getpagesize() - 1) / getpagesize() * getpagesize();
    void* moved = mremap(allocation->bytes, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, allocation->address);
    failIf(moved == MAP_FAILED, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY);
    munmap(allocation->bytes + pages, kGuardBytes);
    allocation->bytes = allocation->address;
  }
  exposed = true;
}

std::shared_lock<std::shared_mutex> pinMemory() {
  return std::shared_lock(moving);
}

SIM_TABLE(zeGetMem, ze_mem_dditable_t) {
  table->pfnAllocDevice = SIM_ENTRY(zeMemAllocDevice);
  table->pfnAllocHost = SIM_ENTRY(zeMemAllocHost);
  table->pfnAllocShared = SIM_ENTRY(zeMemAllocShared);
  table->pfnFree = SIM_ENTRY(zeMemFree);
  table->pfnFreeExt = SIM_ENTRY(zeMemFreeExt);
  table->pfnGetAllocProperties = SIM_ENTRY(zeMemGetAllocProperties);
  table->pfnGetAddressRange = SIM_ENTRY(zeMemGetAddressRange);
}

}  // namespace zescope::sim
