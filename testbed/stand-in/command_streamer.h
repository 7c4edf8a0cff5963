#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace stand_in {

/**
 * Reads a batch buffer as an engine does: it follows jumps, waits at semaphores, and writes fences and timestamps.
 * Launches and copies take their planted times, but compute and move nothing.
 */
class CommandStreamer {
 public:
  /** Returns at the batch's end, or at the next command once `stopped` is set. */
  explicit CommandStreamer(const std::atomic<bool>& stopped) : stopped_(stopped) {}
  void execute(uint64_t address);

 private:
  /** A command that has been fetched. */
  using Command = std::array<uint32_t, 260>;

  void executeMemoryCommand(const Command& command, uint32_t length);
  void executeRenderCommand(const Command& command);
  void waitAtSemaphore(const Command& command);
  void calculate(const Command& command, uint32_t length);
  bool predicateSkips(uint32_t mode);
  uint32_t& reg(uint32_t offset);
  uint64_t& generalRegister(uint32_t index);

  const std::atomic<bool>& stopped_;
  std::array<uint32_t, 512> registers_{};
  std::array<uint64_t, 16> generalRegisters_{};
  bool skipping_ = false;
};

/** Writes as the GPU does. */
void store64(uint64_t gpuAddress, uint64_t value);

}  // namespace stand_in
