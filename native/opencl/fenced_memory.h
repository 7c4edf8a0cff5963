#pragma once

#include <cstddef>
#include <string>

namespace zescope::opencl {

// Memory for a CPU device's buffer, with inaccessible address space on both sides. A kernel that strays from it
// faults at once and does not damage the process quietly.
class FencedMemory {
 public:
  FencedMemory(size_t bytes, std::string label);
  ~FencedMemory();
  FencedMemory(const FencedMemory&) = delete;
  FencedMemory& operator=(const FencedMemory&) = delete;

  void* data() const { return data_; }

  // From now on, a fault in a fence prints "zescope-fault LABEL OFFSET" before it ends the process.
  static void reportFaults();

 private:
  static void report(const char* address);

  std::string label_;
  size_t bytes_;
  size_t fenceBytes_;
  char* data_;
};

}  // namespace zescope::opencl
