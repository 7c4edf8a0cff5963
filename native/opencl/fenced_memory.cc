#include "opencl/fenced_memory.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace zescope::opencl {
namespace {

// Wide enough for any int index into doubles. The narrow one is for a limited address space.
constexpr size_t kWideFenceBytes = size_t{16} << 30;
constexpr size_t kNarrowFenceBytes = size_t{1} << 20;

// It changes only while no kernel runs, so the signal handler may read it.
std::vector<const FencedMemory*> live;

void* reserve(size_t bytes) {
  return mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

}  // namespace

FencedMemory::FencedMemory(size_t bytes, std::string label)
    : label_(std::move(label)), bytes_(bytes), fenceBytes_(kWideFenceBytes) {
  void* start = reserve(bytes_ + 2 * fenceBytes_);
  if (start == MAP_FAILED) {
    fenceBytes_ = kNarrowFenceBytes;
    start = reserve(bytes_ + 2 * fenceBytes_);
  }
  if (start == MAP_FAILED) throw std::runtime_error("There is no address space left for a buffer");
  data_ = static_cast<char*>(start) + fenceBytes_;
  if (mprotect(data_, bytes_, PROT_READ | PROT_WRITE) != 0) {
    munmap(start, bytes_ + 2 * fenceBytes_);
    throw std::runtime_error("There is no memory left for a buffer");
  }
  live.push_back(this);
}

FencedMemory::~FencedMemory() {
  std::erase(live, this);
  munmap(data_ - fenceBytes_, bytes_ + 2 * fenceBytes_);
}

void FencedMemory::report(const char* address) {
  for (const FencedMemory* memory : live) {
    if (address < memory->data_ - memory->fenceBytes_ ||
        address >= memory->data_ + memory->bytes_ + memory->fenceBytes_)
      continue;
    // Nothing here may allocate.
    constexpr std::string_view kMark = "\nzescope-fault ";
    char line[256];
    char* end = std::copy(kMark.begin(), kMark.end(), line);
    end = std::copy_n(memory->label_.data(), std::min<size_t>(memory->label_.size(), 200), end);
    *end++ = ' ';
    end = std::to_chars(end, line + sizeof line - 1, address - memory->data_).ptr;
    *end++ = '\n';
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line, static_cast<size_t>(end - line));
  }
}

void FencedMemory::reportFaults() {
  struct sigaction action {};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int, siginfo_t* info, void*) {
    report(static_cast<const char*>(info->si_addr));
    // Only now, lest another thread's fault end the process before the report is out. The access then faults again.
    signal(SIGSEGV, SIG_DFL);
  };
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace zescope::opencl
