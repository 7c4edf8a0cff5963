#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "opencl/api.h"
#include "opencl/fenced_memory.h"

namespace zescope::opencl {

struct Buffer {
  // Declared first, so that it outlives the object that uses it.
  std::unique_ptr<FencedMemory> host;
  Memory memory;
};

struct Build {
  // Null if the compiler refused the source.
  Program program;
  std::string log;
};

// A device with its context and one profiled queue. Every call returns when its work is done.
class Queue {
 public:
  explicit Queue(cl_device_id device);

  // The label names it if a kernel on a CPU strays from it.
  Buffer createBuffer(size_t bytes, const std::string& label) const;
  static Buffer createView(const Buffer& whole, size_t offset, size_t bytes);
  void write(const Buffer& buffer, size_t offset, std::span<const uint8_t> from) const;
  void read(const Buffer& buffer, size_t offset, std::span<uint8_t> into) const;

  Build build(const std::string& source, const std::string& options) const;
  static Kernel createKernel(const Program& program, const std::string& name);
  // Empty if the driver does not have the property.
  std::string kernelInfo(const Kernel& kernel, cl_kernel_work_group_info property) const;
  // Returns the kernel's time in nanoseconds.
  uint64_t launch(const Kernel& kernel, const std::vector<size_t>& global, const std::vector<size_t>& local) const;

 private:
  cl_device_id device_;
  bool isCpu_;
  Context context_;
  CommandQueue queue_;
};

}  // namespace zescope::opencl
