// Buffer objects and the GPU's view of them. A process has one address space, whatever VMs it creates.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stand_in::memory {

/** As in DRM, the offsets by which buffers are mapped lie above any that a file would use. */
constexpr uint64_t mappingOffset(uint32_t handle) {
  return uint64_t{handle} << 32;
}

/** Returns its handle, or 0 where there is no room. */
uint32_t create(uint64_t size);
uint32_t adopt(void* userMemory, uint64_t size);
bool destroy(uint32_t handle);
bool exists(uint32_t handle);
uint64_t sizeOf(uint32_t handle);

/** As mmap of the device's node. */
void* map(void* at, size_t size, int protection, int flags, uint64_t offset);

void bind(uint64_t gpuAddress, uint64_t size, uint32_t handle, uint64_t offset);
void bindUserMemory(uint64_t gpuAddress, uint64_t size, void* memory);
void unbind(uint64_t gpuAddress, uint64_t size);

/** Null where nothing is bound. */
void* translate(uint64_t gpuAddress);

}  // namespace stand_in::memory
