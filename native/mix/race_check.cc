#include "mix/race_check.h"

#include <algorithm>

namespace zescope::mix {
namespace {

constexpr uint64_t kMaxItems = 4096;
constexpr uint64_t kMaxBytesAccessed = 4 << 20;
constexpr size_t kWindowBytes = 512 << 10;
constexpr uint64_t kChunkBytes = 64;

}  // namespace

void RaceCheck::watch(const oclgrind::Memory& memory, size_t address, size_t size) {
  const Window window{.size = std::min(size, kWindowBytes), .packed = size > kWindowBytes};
  windows_[memory.extractBuffer(address)] = window;
  detector_->memoryAllocated(&memory, address, window.size, CL_MEM_READ_WRITE, nullptr);
}

void RaceCheck::beginGroup(const oclgrind::WorkGroup* group, size_t items) {
  if (items_ >= kMaxItems) stop();
  if (stopped_) return;
  items_ += items;
  group_ = group;
  detector_->workGroupBegin(group);
}

template <typename Call>
void RaceCheck::judge(Call call) {
  if (reportsLeft_ == 0) return;
  judging_ = true;
  try {
    call();
  } catch (const Enough&) {
    stop();
  }
  judging_ = false;
}

void RaceCheck::countReport() {
  if (judging_ && --reportsLeft_ == 0) throw Enough{};
}

void RaceCheck::barrier(uint32_t fences) {
  if (group_) judge([&] { detector_->workGroupBarrier(group_, fences); });
}

void RaceCheck::endGroup() {
  if (!group_) return;
  judge([&] { detector_->workGroupComplete(group_); });
  groupsChecked_ += !stopped_;
  group_ = nullptr;
}

void RaceCheck::endLaunch(const oclgrind::KernelInvocation* invocation) {
  judge([&] { detector_->kernelEnd(invocation); });
}

void RaceCheck::check(const Access& access) {
  if (stopped_) return;
  if (access.memory->getAddressSpace() == oclgrind::AddrSpaceLocal) return forward(access);
  const auto watched = windows_.find(access.memory->extractBuffer(access.span.address));
  if (watched == windows_.end()) return;
  watched->second.packed ? checkPacked(access, watched->second) : forward(access);
}

void RaceCheck::checkPacked(const Access& access, Window& window) {
  const auto [address, size] = access.span;
  const uint64_t base = address - access.memory->extractOffset(address);
  for (uint64_t done = 0; done < size;) {
    const uint64_t within = (address + done) % kChunkBytes;
    const uint64_t packedAt =
        window.chunks.try_emplace((address + done) / kChunkBytes, window.chunks.size() * kChunkBytes).first->second;
    if (packedAt >= window.size) return stop();
    Access part = access;
    part.span = {base + packedAt + within, std::min(size - done, kChunkBytes - within)};
    if (part.data) part.data += done;
    forward(part);
    done += part.span.size;
  }
}

void RaceCheck::forward(const Access& access) {
  const auto& [memory, item, direction, span, data] = access;
  if (direction == Direction::kAtomic) {
    // The detector does not look at which operation it is.
    detector_->memoryAtomicLoad(memory, item, oclgrind::AtomicXchg, span.address, span.size);
    detector_->memoryAtomicStore(memory, item, oclgrind::AtomicXchg, span.address, span.size);
  } else if (direction == Direction::kRead) {
    item ? detector_->memoryLoad(memory, item, span.address, span.size)
         : detector_->memoryLoad(memory, group_, span.address, span.size);
  } else {
    item ? detector_->memoryStore(memory, item, span.address, span.size, data)
         : detector_->memoryStore(memory, group_, span.address, span.size, data);
  }
  bytes_ += span.size;
  if (bytes_ >= kMaxBytesAccessed) stop();
}

}  // namespace zescope::mix
