#pragma once

#include <shared_mutex>
#include <span>

#include "simulator/driver/driver.h"

namespace zescope::sim {

// Device memory has an address that the host cannot touch, as on a discrete GPU, and its bytes are elsewhere.
class Allocation : public Object {
 public:
  Allocation(ze_memory_type_t type, Device* device, size_t size);
  ~Allocation() override;

  const ze_memory_type_t type;
  Device* const device;
  const size_t size;
  uint8_t* address;
  uint8_t* bytes;
  std::atomic<bool> freed = false;
};

// A pointer that a command was given. It keeps its allocation's bytes alive, to notice a free that came too soon.
class Region {
 public:
  Region() = default;
  // Rejects a range that runs past the end of its allocation. Any other pointer is taken for the host's.
  Region(const void* pointer, size_t size);

  bool isAllocated() const { return allocation_ != nullptr; }
  // From the pointer to the end of its allocation.
  std::span<uint8_t> bytes() const;

 private:
  std::shared_ptr<Allocation> allocation_;
  std::span<uint8_t> asGiven_;
};

// Moves all device memory, present and future, to its own address, for kernels that find pointers in memory.
void exposeDeviceMemory();

// Keeps memory from moving while a command uses it.
std::shared_lock<std::shared_mutex> pinMemory();

}  // namespace zescope::sim
