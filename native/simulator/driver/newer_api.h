#pragma once

// What clients pass that the API 1.4 headers of Debian 12 lack, declared from the specification and Intel's headers.

#include <level_zero/ze_api.h>

namespace zescope::sim::newer {

constexpr uint32_t kInOrderList = 1 << 3, kCloneableList = 1 << 4, kInOrderQueue = 1 << 1;
constexpr uint32_t kMappedTimestampPool = 1 << 3;
constexpr auto kQueryTrue = static_cast<ze_result_t>(0x78000022), kQueryFalse = static_cast<ze_result_t>(0x78000023);

struct IpVersion {
  static constexpr uint32_t kStype = 0x1000f;
  uint32_t stype;
  const void* pNext;
  uint32_t version;
};

struct KernelGroupLimit {
  static constexpr uint32_t kStype = 0x10013;
  uint32_t stype;
  void* pNext;
  uint32_t items;
};

// The description of one counter-based event, or the extension that makes a pool of them.
struct CounterEventDesc {
  static constexpr uint32_t kPoolStype = 0x20014, kStype = 0x2003a, kIntelStype = 0x3001c;
  static constexpr uint32_t kImmediate = 1 << 0, kRegular = 1 << 1, kTimestamps = 1 << 4 | 1 << 5;
  uint32_t stype;
  const void* pNext;
  uint32_t flags;
};

struct MutableListProperties {
  static constexpr uint32_t kStype = 0x20015, kAllOfALaunch = 0x7f;
  uint32_t stype;
  void* pNext;
  uint32_t listFlags, commandFlags;
};

constexpr uint32_t kMutableListStype = 0x20016, kMutableIdStype = 0x20017, kMutationsStype = 0x20018;

// A link in a chain of changes to a mutable list. Its stype says which member it has.
struct Mutation {
  enum : uint32_t { kArgument = 0x20019, kGroupCount, kGroupSize, kGlobalOffset };
  uint32_t stype;
  const Mutation* pNext;
  uint64_t commandId;
  union {
    struct {
      uint32_t index;
      size_t size;
      const void* value;
    } argument;
    const ze_group_count_t* groupCount;
    uint32_t sizes[3];
  };
};

}  // namespace zescope::sim::newer
