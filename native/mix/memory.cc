#include "mix/memory.h"

#include <cstring>

namespace zescope::mix {
namespace {

// Sixteen doubles.
constexpr size_t kMaxValueBytes = 128;
// A longer span would leave its object's range of addresses.
constexpr uint64_t kMaxSpanBytes = uint64_t{1} << 32;

// A size that is known when this compiles makes each copy one instruction.
[[gnu::always_inline]] inline void copyScalar(void* to, const void* from, unsigned size) {
  if (size == 4) return void(std::memcpy(to, from, 4));
  if (size == 2) return void(std::memcpy(to, from, 2));
  if (size == 1) return void(std::memcpy(to, from, 1));
  std::memcpy(to, from, size);
}

[[gnu::always_inline]] inline Word readScalar(const uint8_t* bytes, unsigned size) {
  if (size == 4) {
    uint32_t value;
    std::memcpy(&value, bytes, 4);
    return value;
  }
  Word value = 0;
  copyScalar(&value, bytes, size);
  return value;
}

}  // namespace

void Memory::clearLocal() {
  groupCopies_.clear();
  for (const Object& object : objects_) {
    if (object.space == Space::kLocal && object.size > 0) std::memset(object.bytes, 0, object.size);
  }
}

void Memory::fillPagesOf(Span span) {
  const auto offset = static_cast<uint64_t>(offsetOf(span.address));
  for (uint64_t page = offset / kLazyPageBytes; page * kLazyPageBytes < offset + span.size; page++) {
    if (!objectAt(span.address).filled[page]) fillPage_(objectOf(span.address), page);
  }
}

[[gnu::always_inline]] inline uint8_t* Memory::locate(uint32_t site, Item item, Direction direction, Span span,
                                                      const uint8_t* stored) {
  const Object& object = objectAt(span.address);
  const auto offset = static_cast<uint64_t>(offsetOf(span.address));
  if (offset > object.size || span.size > object.size - offset) [[unlikely]] {
    faults_.report({"out-of-bounds", site, item, span.address, span.size});
    return nullptr;
  }
  if (offset & (sites_[site].alignment - 1)) [[unlikely]] {
    faults_.report({"misaligned", site, item, span.address, sites_[site].alignment});
  }
  if (object.filled) [[unlikely]] {
    fillPagesOf(span);
  }
  uint8_t* bytes = object.bytes + offset + item.local * object.itemStride;
  if (object.writable && races_.watching())
    races_.check(site, item.local, object.space, direction, span, bytes, stored);
  return bytes;
}

[[gnu::always_inline]] inline uint8_t* Memory::touch(Issue& issue, uint32_t site, const Lanes& lanes, unsigned lane,
                                                     Direction direction, Span span, const uint8_t* stored) {
  if (span.address == kNowhere || span.size == 0) return nullptr;
  const Space space = objectAt(span.address).space;
  if (space < Space::kPrivate || (space == Space::kPrivate && sites_[site].listsPrivate)) {
    Touched& touched = issue[static_cast<size_t>(space)];
    touched.lanes |= Mask{1} << lane;
    touched.spans.push_back({span.address, std::min(span.size, objectAt(span.address).size + kMaxValueBytes)});
  }
  return locate(site, {lanes.first.group, lanes.first.local + lane}, direction, span, stored);
}

void Memory::count(Issue& issue, uint32_t site, Direction direction) {
  for (const Space space : {Space::kGlobal, Space::kLocal, Space::kPrivate}) {
    auto& [lanes, spans] = issue[static_cast<size_t>(space)];
    if (lanes == 0) continue;
    tally_.issue(site, space, direction, lanes, spans);
    lanes = 0;
    spans.clear();
  }
}

void Memory::load(const Operation& operation, const Lanes& lanes) {
  const unsigned size = operation.bits / 8;
  const size_t run = operation.outputs.size() / operation.inputs.size();
  const Register* outputs = operation.outputs.data();
  for (const Register addresses : operation.inputs) {
    forEachLane(lanes.active, [&](unsigned lane) {
      const Span span{lanes.registers[addresses + lane], run * size};
      const uint8_t* bytes = touch(reads_, operation.detail, lanes, lane, Direction::kRead, span);
      for (size_t at = 0; at < run; at++)
        lanes.registers[outputs[at] + lane] = bytes ? readScalar(bytes + at * size, size) : 0;
    });
    outputs += run;
  }
  count(reads_, operation.detail, Direction::kRead);
}

void Memory::store(const Operation& operation, const Lanes& lanes) {
  const unsigned size = operation.bits / 8;
  const size_t run = sites_[operation.detail].run;
  std::array<uint8_t, kMaxValueBytes> value;
  for (auto inputs = operation.inputs; !inputs.empty(); inputs = inputs.subspan(1 + run)) {
    forEachLane(lanes.active, [&](unsigned lane) {
      for (size_t at = 0; at < run; at++)
        copyScalar(&value.at(at * size), &lanes.registers[inputs[1 + at] + lane], size);
      const Span span{lanes.registers[inputs[0] + lane], run * size};
      uint8_t* bytes = touch(writes_, operation.detail, lanes, lane, Direction::kWrite, span, value.data());
      if (bytes) copyScalar(bytes, value.data(), span.size);
    });
  }
  count(writes_, operation.detail, Direction::kWrite);
}

void Memory::atomic(const Operation& operation, const Lanes& lanes) {
  const unsigned size = operation.bits / 8;
  forEachLane(lanes.active, [&](unsigned lane) {
    const auto input = [&](size_t at) { return lanes.registers[operation.inputs[at] + lane]; };
    uint8_t* bytes = touch(writes_, operation.detail, lanes, lane, Direction::kAtomic, {input(0), size});
    const Word old = bytes ? readScalar(bytes, size) : 0;
    const Word value = applyOnce(operation.arithmetic, operation.bits, old, input(1), input(2));
    if (bytes) copyScalar(bytes, &value, size);
    lanes.registers[operation.outputs[0] + lane] = old;
  });
  count(writes_, operation.detail, Direction::kAtomic);
}

void Memory::copy(const Operation& operation, const Lanes& lanes) {
  const uint32_t site = operation.detail;
  forEachLane(lanes.active, [&](unsigned lane) {
    const auto input = [&](size_t at) { return lanes.registers[operation.inputs[at] + lane]; };
    const uint64_t size = std::min(input(2), kMaxSpanBytes);
    const uint8_t* from = touch(reads_, site, lanes, lane, Direction::kRead, {input(1), size});
    uint8_t* to = touch(writes_, site + 1, lanes, lane, Direction::kWrite, {input(0), size}, from);
    if (to) from ? std::memmove(to, from, size) : std::memset(to, 0, size);
  });
  count(reads_, site, Direction::kRead);
  count(writes_, site + 1, Direction::kWrite);
}

void Memory::fill(const Operation& operation, const Lanes& lanes) {
  forEachLane(lanes.active, [&](unsigned lane) {
    const auto input = [&](size_t at) { return lanes.registers[operation.inputs[at] + lane]; };
    const Span span{input(0), std::min(input(2), kMaxSpanBytes)};
    uint8_t* to = touch(writes_, operation.detail, lanes, lane, Direction::kWrite, span);
    if (to) std::memset(to, static_cast<int>(input(1)), span.size);
  });
  count(writes_, operation.detail, Direction::kWrite);
}

// Every work-item asks for the same copy, so the first speaks for all.
void Memory::startGroupCopy(const Operation& operation, const Lanes& lanes) {
  if (lanes.first.local != 0 || !(lanes.active & 1)) return;
  const auto input = [&](size_t at) { return lanes.registers[operation.inputs[at]]; };
  groupCopies_.push_back({operation.detail, lanes.first, input(0), input(1), input(2), input(3), input(4), input(5)});
}

void Memory::finishGroupCopies(uint32_t site) {
  for (const GroupCopy& copy : groupCopies_) {
    for (Word at = 0; at < copy.count; at++) {
      const Span source{copy.from + at * copy.fromStep, copy.size}, target{copy.to + at * copy.toStep, copy.size};
      const uint8_t* from = locate(copy.site, copy.item, Direction::kRead, source, nullptr);
      uint8_t* to = locate(copy.site + 1, copy.item, Direction::kWrite, target, from);
      if (!from || !to) break;
      std::memmove(to, from, copy.size);
      tally_.addBytes(site, std::min(objectAt(source.address).space, Space::kPrivate), source);
      tally_.addBytes(site + 1, std::min(objectAt(target.address).space, Space::kPrivate), target);
    }
  }
  groupCopies_.clear();
}

}  // namespace zescope::mix
