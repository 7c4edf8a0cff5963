#include "memory.h"

#include <sys/mman.h>

#include <map>
#include <memory>
#include <mutex>

#include "machine.h"

namespace stand_in::memory {

namespace {

/** A binding keeps its buffer alive, as in the kernel. */
struct Range {
  std::shared_ptr<char> start;
  uint64_t size;
};

struct State {
  std::mutex mutex;
  std::map<uint32_t, Range> buffers;
  std::map<uint64_t, Range> bindings;
  uint32_t nextHandle = 1;
};

/** Commands hold addresses with the sign extended. */
uint64_t low48(uint64_t address) {
  return address << 16 >> 16;
}

Range borrowed(void* memory, uint64_t size) {
  return {{std::shared_ptr<char>(), static_cast<char*>(memory)}, size};
}

Range partOf(const Range& range, uint64_t offset, uint64_t size) {
  return {{range.start, range.start.get() + offset}, size};
}

uint32_t add(Range buffer) {
  auto& state = global<State>();
  const std::scoped_lock lock(state.mutex);
  state.buffers[state.nextHandle] = std::move(buffer);
  return state.nextHandle++;
}

Range find(uint32_t handle) {
  auto& state = global<State>();
  const std::scoped_lock lock(state.mutex);
  const auto found = state.buffers.find(handle);
  return found == state.buffers.end() ? Range{} : found->second;
}

/** Puts `range` in place of whatever was bound there. With no memory, it only unbinds. */
void replace(uint64_t gpuAddress, Range range) {
  auto& state = global<State>();
  const std::scoped_lock lock(state.mutex);
  const uint64_t start = low48(gpuAddress), end = start + range.size;
  auto at = state.bindings.upper_bound(start);
  if (at != state.bindings.begin()) --at;
  while (at != state.bindings.end() && at->first < end) {
    const auto [oldStart, old] = *at;
    const uint64_t oldEnd = oldStart + old.size;
    at = oldEnd > start ? state.bindings.erase(at) : std::next(at);
    if (oldStart < start && oldEnd > start) state.bindings[oldStart] = partOf(old, 0, start - oldStart);
    if (oldEnd > end) state.bindings[end] = partOf(old, end - oldStart, oldEnd - end);
  }
  if (range.start) state.bindings[start] = std::move(range);
}

}  // namespace

uint32_t create(uint64_t size) {
  void* const pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return 0;
  return add({{static_cast<char*>(pages), [size](char* start) { munmap(start, size); }}, size});
}

uint32_t adopt(void* userMemory, uint64_t size) {
  return add(borrowed(userMemory, size));
}

bool destroy(uint32_t handle) {
  auto& state = global<State>();
  const std::scoped_lock lock(state.mutex);
  return state.buffers.erase(handle);
}

bool exists(uint32_t handle) {
  return sizeOf(handle) > 0;
}

uint64_t sizeOf(uint32_t handle) {
  return find(handle).size;
}

void* map(void* at, size_t size, int protection, int flags, uint64_t offset) {
  const Range buffer = find(offset >> 32);
  if (size > buffer.size) return fail(EINVAL), MAP_FAILED;
  // With an old size of 0, mremap makes a second mapping of the same shared pages.
  void* const pages = mremap(buffer.start.get(), 0, size, MREMAP_MAYMOVE | (flags & MAP_FIXED ? MREMAP_FIXED : 0),
                             flags & MAP_FIXED ? at : nullptr);
  if (pages != MAP_FAILED) mprotect(pages, size, protection);
  return pages;
}

void bind(uint64_t gpuAddress, uint64_t size, uint32_t handle, uint64_t offset) {
  replace(gpuAddress, partOf(find(handle), offset, size));
}

void bindUserMemory(uint64_t gpuAddress, uint64_t size, void* memory) {
  replace(gpuAddress, borrowed(memory, size));
}

void unbind(uint64_t gpuAddress, uint64_t size) {
  replace(gpuAddress, {nullptr, size});
}

void* translate(uint64_t gpuAddress) {
  auto& state = global<State>();
  const std::scoped_lock lock(state.mutex);
  const auto after = state.bindings.upper_bound(low48(gpuAddress));
  if (after == state.bindings.begin()) return nullptr;
  const auto& [start, range] = *std::prev(after);
  const uint64_t offset = low48(gpuAddress) - start;
  return offset < range.size ? range.start.get() + offset : nullptr;
}

}  // namespace stand_in::memory
