#include "command_streamer.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "machine.h"
#include "memory.h"

namespace stand_in {

namespace {

enum Client : uint32_t { kMemoryInterface = 0, kBlitter = 2, kRender = 3 };
/** The top six bits of Xe2's RESOURCE_BARRIER, which has nothing to wait for here. */
constexpr uint32_t kResourceBarrier = 0x2b;

enum MemoryOpcode : uint32_t {
  kSetPredicate = 0x01,
  kBatchEnd = 0x0a,
  kFirstWithLength = 0x10,
  kMath = 0x1a,
  kSemaphoreWait = 0x1c,
  kStoreData = 0x20,
  kLoadRegisterImmediate = 0x22,
  kStoreRegister = 0x24,
  kFlush = 0x26,
  kLoadRegisterMemory = 0x29,
  kLoadRegisterRegister = 0x2a,
  kCopyMemory = 0x2e,
  kAtomic = 0x2f,
  kBatchStart = 0x31,
};

enum RenderOpcode : uint32_t {
  kPipelineSelect = 0x6904,
  kGpgpuWalker = 0x7105,
  kComputeWalker = 0x7208,
  kPipeControl = 0x7a00,
};

enum BlitterOpcode : uint32_t { kMemoryCopy = 0x5a, kMemorySet = 0x5b };

enum PostSync : uint32_t { kNothing = 0, kWriteData = 1, kWriteTimestamp = 3 };

// Offsets from an engine's base.
constexpr uint32_t kTimestamp = 0x358, kContextTimestamp = 0x3a8, kPredicateResult = 0x3bc, kGeneralRegisters = 0x600;
/** Where Xe2's COMPUTE_WALKER holds its post-sync operation, address and data. */
constexpr size_t kWalkerPostSync = 27;

constexpr uint32_t bits(uint32_t word, int low, int count) {
  return word >> low & ((1u << count) - 1);
}

uint64_t wide(const uint32_t* words) {
  return words[0] | uint64_t{words[1]} << 32;
}

template <typename Word>
std::atomic_ref<Word> at(uint64_t gpuAddress) {
  // An address's low bits hold flags.
  void* const word = memory::translate(gpuAddress & ~uint64_t{3});
  // The driver gives its VMs a scratch page, which takes the accesses to memory that has been freed.
  thread_local Word scratch;
  return std::atomic_ref<Word>(word ? *static_cast<Word*>(word) : (scratch = 0));
}

uint32_t lengthOf(uint32_t head) {
  const bool isMemoryCommand = head >> 29 == kMemoryInterface;
  if ((isMemoryCommand && head >> 23 < kFirstWithLength) || head >> 16 == kPipelineSelect) return 1;
  return bits(head, 0, isMemoryCommand && head >> 23 == kFlush ? 6 : 8) + 2;
}

void postSync(uint32_t operation, uint64_t address, uint64_t data) {
  static const uint64_t mask = ~uint64_t{0} >> (64 - static_cast<int>(planted("timestamp-bits")));
  if (operation != kNothing) store64(address, operation == kWriteTimestamp ? ticks() & mask : data);
}

void spend(double microseconds) {
  if (microseconds >= 1) usleep(static_cast<useconds_t>(microseconds));
}

void runKernel(double groupsX, double groupsY, double groupsZ) {
  static const double launchUs = planted("kernel-us"), groupUs = planted("work-group-us");
  spend(launchUs + groupsX * groupsY * groupsZ * groupUs);
}

/** Xe2's MEM_COPY and MEM_SET hold their width in bytes and their rows, each less one. */
void runBlitter(const uint32_t* command) {
  static const double bytesPerSecond = planted("copy-bytes-per-second");
  const uint32_t opcode = bits(command[0], 22, 7);
  if (opcode != kMemoryCopy && opcode != kMemorySet) return;
  spend((bits(command[1], 0, 18) + 1.0) * (bits(command[2], 0, 18) + 1.0) / bytesPerSecond * 1e6);
}

void updateAtomically(const uint32_t* command) {
  enum : uint32_t { kMove = 4, kIncrement = 5, kDecrement = 6, kAdd = 7, kEightBytes = 0x20 };
  const uint32_t opcode = bits(command[0], 8, 8);
  const uint64_t operand = command[3] | uint64_t{command[5]} << 32;
  const auto update = [&](auto word) {
    switch (opcode & ~kEightBytes) {
      case kMove:
        word = operand;
        break;
      case kIncrement:
        ++word;
        break;
      case kDecrement:
        --word;
        break;
      case kAdd:
        word += operand;
        break;
      default:
        unsupported("the atomic operation", opcode);
    }
  };
  if (opcode & kEightBytes)
    update(at<uint64_t>(wide(command + 1)));
  else
    update(at<uint32_t>(wide(command + 1)));
}

}  // namespace

void store64(uint64_t gpuAddress, uint64_t value) {
  at<uint64_t>(gpuAddress) = value;
}

void CommandStreamer::execute(uint64_t address) {
  while (!stopped_) {
    const auto* const words = static_cast<const volatile uint32_t*>(memory::translate(address));
    if (!words) unsupported("a batch at the unbound address", address);
    const uint32_t head = words[0], length = lengthOf(head);
    Command command{};
    std::copy_n(words, length, command.begin());
    address += 4 * length;

    // The top three bits of a memory command are 0, so this tells those from the others too.
    const uint32_t opcode = head >> 23;
    if (opcode == kSetPredicate)
      skipping_ = predicateSkips(bits(head, 0, 4));
    else if (skipping_)
      continue;
    else if (opcode == kBatchEnd)
      return;
    else if (opcode == kBatchStart) {
      const bool isPredicated = bits(head, 15, 1), isIndirect = bits(head, 18, 1), returns = bits(head, 22, 1);
      if (isPredicated && !(reg(kPredicateResult) & 1)) continue;
      const uint64_t target = isIndirect ? generalRegister(0) : wide(&command[1]);
      if (returns)
        execute(target);
      else
        address = target;
    } else if (head >> 29 == kMemoryInterface)
      executeMemoryCommand(command, length);
    else if (head >> 29 == kRender)
      executeRenderCommand(command);
    else if (head >> 29 == kBlitter)
      runBlitter(command.data());
    else if (head >> 26 != kResourceBarrier)
      unsupported("the command", head);
  }
}

void CommandStreamer::executeMemoryCommand(const Command& command, uint32_t length) {
  const uint32_t head = command[0];
  switch (head >> 23) {
    case kMath:
      return calculate(command, length);
    case kSemaphoreWait:
      return waitAtSemaphore(command);
    case kAtomic:
      return updateAtomically(command.data());
    case kFlush:
      return postSync(bits(head, 14, 2), wide(&command[1]) & ~uint64_t{7}, wide(&command[3]));
    case kStoreData:
      if (bits(head, 21, 1))
        store64(wide(&command[1]), wide(&command[3]));
      else
        at<uint32_t>(wide(&command[1])) = command[3];
      return;
    case kLoadRegisterImmediate:
      for (uint32_t word = 1; word < length; word += 2) reg(command[word]) = command[word + 1];
      return;
    case kStoreRegister:
      return at<uint32_t>(wide(&command[2])).store(reg(command[1]));
    case kLoadRegisterMemory:
      reg(command[1]) = at<uint32_t>(wide(&command[2]));
      return;
    case kLoadRegisterRegister:
      reg(command[2]) = reg(command[1]);
      return;
    case kCopyMemory:
      return at<uint32_t>(wide(&command[1])).store(at<uint32_t>(wide(&command[3])));
    default:
      // The short ones control arbitration and caches.
      if (length > 1) unsupported("the command", head);
  }
}

void CommandStreamer::executeRenderCommand(const Command& command) {
  const uint32_t opcode = command[0] >> 16;
  if (opcode == kPipeControl) postSync(bits(command[1], 14, 2), wide(&command[2]), wide(&command[4]));
  if (opcode == kGpgpuWalker) runKernel(command[7], command[10], command[12]);
  if ((opcode & ~3u) != kComputeWalker) return;

  const uint32_t operation = bits(command[kWalkerPostSync], 0, 2);
  const uint64_t address = wide(&command[kWalkerPostSync + 1]);
  if (operation != kWriteTimestamp) {
    runKernel(command[7], command[8], command[9]);
    return postSync(operation, address, wide(&command[kWalkerPostSync + 3]));
  }
  // The context's start and the global one, then the two ends. The context's end says that the launch is done.
  const uint64_t start = ticks();
  for (const int offset : {8, 0}) store64(address + offset, start);
  runKernel(command[7], command[8], command[9]);
  const uint64_t end = ticks();
  for (const int offset : {24, 16}) store64(address + offset, end);
}

void CommandStreamer::waitAtSemaphore(const Command& command) {
  const uint32_t head = command[0];
  const bool pollsRegister = bits(head, 16, 1), isIndirect = bits(head, 17, 1);
  const auto isOpen = [&] {
    // An indirect wait compares 64 bits, with the first general register.
    const uint64_t wanted = isIndirect ? generalRegister(0) : command[1];
    const uint64_t value = pollsRegister ? reg(command[2])
                           : isIndirect  ? at<uint64_t>(wide(&command[2])).load()
                                         : at<uint32_t>(wide(&command[2])).load();
    const bool comparisons[8] = {value > wanted,  value >= wanted, value < wanted,
                                 value <= wanted, value == wanted, value != wanted};
    return comparisons[bits(head, 12, 3)];
  };
  for (useconds_t pauseUs = 10; !isOpen() && !stopped_; pauseUs = std::min(2 * pauseUs, 500u)) usleep(pauseUs);
}

void CommandStreamer::calculate(const Command& command, uint32_t length) {
  enum : uint32_t { kSourceA = 0x20, kSourceB = 0x21, kAccumulator = 0x31, kZero = 0x32, kCarry = 0x33 };
  uint64_t a = 0, b = 0, accumulator = 0, zero = 0, carry = 0;
  const auto operand = [&](uint32_t name) -> uint64_t& {
    switch (name) {
      case kSourceA:
        return a;
      case kSourceB:
        return b;
      case kAccumulator:
        return accumulator;
      case kZero:
        return zero;
      case kCarry:
        return carry;
      default:
        return generalRegister(name);
    }
  };
  const auto result = [&](uint64_t value, bool carried = false) {
    accumulator = value;
    zero = value == 0 ? ~uint64_t{0} : 0;
    carry = carried ? ~uint64_t{0} : 0;
  };
  for (uint32_t word = 1; word < length; ++word) {
    uint64_t &first = operand(bits(command[word], 10, 10)), &second = operand(bits(command[word], 0, 10));
    switch (command[word] >> 20) {
      case 0x000:  // NOOP, and two fences
      case 0x001:
      case 0x002:
        break;
      case 0x080:  // LOAD and STORE
      case 0x180:
        first = second;
        break;
      case 0x480:  // The same, inverted
      case 0x580:
        first = ~second;
        break;
      case 0x081:
        first = 0;
        break;
      case 0x481:
        first = 1;
        break;
      case 0x082:
        first = at<uint64_t>(second);
        break;
      case 0x181:
        store64(first, second);
        break;
      case 0x100:
        result(a + b, a + b < a);
        break;
      case 0x101:
        result(a - b, a < b);
        break;
      case 0x102:
        result(a & b);
        break;
      case 0x103:
        result(a | b);
        break;
      case 0x104:
        result(a ^ b);
        break;
      case 0x105:
        result(a << b);
        break;
      case 0x106:
        result(a >> b);
        break;
      default:
        unsupported("the ALU instruction", command[word]);
    }
  }
}

bool CommandStreamer::predicateSkips(uint32_t mode) {
  enum : uint32_t { kNever = 0, kIfClear = 1, kIfSet = 2 };
  if (mode > kIfSet) unsupported("the predicate", mode);
  return mode != kNever && (reg(kPredicateResult) & 1) == (mode == kIfSet);
}

uint32_t& CommandStreamer::reg(uint32_t offset) {
  const uint32_t relative = offset & 0x7fc;
  if (const uint32_t byte = relative - kGeneralRegisters; byte < sizeof generalRegisters_)
    return reinterpret_cast<uint32_t*>(generalRegisters_.data())[byte / 4];
  uint32_t& value = registers_[relative / 4];
  if (relative == kTimestamp || relative == kContextTimestamp) value = ticks();
  if (relative == kTimestamp + 4 || relative == kContextTimestamp + 4) value = ticks() >> 32;
  return value;
}

uint64_t& CommandStreamer::generalRegister(uint32_t index) {
  return generalRegisters_.at(index);
}

}  // namespace stand_in
