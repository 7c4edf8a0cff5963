#include "mix/races.h"

namespace zescope::mix {
namespace {

constexpr uint64_t kMaxItems = 4096;
constexpr uint64_t kMaxBytesAccessed = 16 << 20;
constexpr size_t kMaxPages = 1 << 17;
constexpr Word kLocalFence = 1;
constexpr Word kGlobalFence = 2;
constexpr Word kImageFence = 4;

}  // namespace

void Races::beginGroup(uint32_t group, uint32_t items) {
  if (items_ >= kMaxItems) watching_ = false;
  items_ += items;
  group_ = group;
  groupBegan_ = ++now_;
  groupSynced_.fill(now_);
  subGroupSynced_.assign(items / width_ + 1, now_);
}

void Races::groupBarrier(Word fences) {
  now_++;
  if (fences & (kGlobalFence | kImageFence)) groupSynced_[static_cast<size_t>(Space::kGlobal)] = now_;
  if (fences & kLocalFence) groupSynced_[static_cast<size_t>(Space::kLocal)] = now_;
}

bool Races::concurrent(const Touch& earlier, uint32_t item, Space space) const {
  if (earlier.time < groupBegan_) return earlier.time != 0 && space == Space::kGlobal;
  if (earlier.item == item || earlier.time < groupSynced_[static_cast<size_t>(space)]) return false;
  return earlier.item / width_ != item / width_ || earlier.time >= subGroupSynced_[item / width_];
}

void Races::check(uint32_t site, uint32_t item, Space space, Direction direction, Span span, const uint8_t* before,
                  const uint8_t* after) {
  const Touch touch{now_, site, group_, static_cast<uint16_t>(item), direction == Direction::kAtomic};
  const Touch* rival = nullptr;
  const auto race = [&](std::string_view kind, const Touch& earlier) {
    if (rival) return;
    rival = &earlier;
    faults_.report({kind, site, {group_, item}, span.address, span.size, earlier.site, {earlier.group, earlier.item}});
  };

  History* history = nullptr;
  for (uint64_t byte = 0; byte < span.size; byte++, history++) {
    const uint64_t address = span.address + byte;
    if (!history || address % kPageBytes == 0) history = &pages_[address / kPageBytes][address % kPageBytes];
    auto& [write, reads] = *history;
    const bool unordered = concurrent(write, item, space);
    if (direction == Direction::kRead) {
      if (unordered) race("read-write", write);
      if (concurrent(reads[0], item, space) && !concurrent(reads[1], item, space)) reads[1] = reads[0];
      reads[0] = touch;
      continue;
    }
    const bool harmless = touch.atomic ? write.atomic : !write.atomic && after && before[byte] == after[byte];
    if (unordered && !harmless) race("write-write", write);
    for (const Touch& read : reads) {
      if (concurrent(read, item, space)) race("read-write", read);
    }
    write = touch;
  }
  bytes_ += span.size;
  if (bytes_ >= kMaxBytesAccessed || pages_.size() >= kMaxPages) watching_ = false;
}

}  // namespace zescope::mix
