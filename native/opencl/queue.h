#pragma once

#include <array>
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
  // Both are 0 unless it is an image.
  std::array<size_t, 3> region{};
  size_t imageBytes = 0;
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
  // With one size for each dimension. It is read and written whole.
  Buffer createImage(std::vector<size_t> sizes, cl_image_format format, size_t bytes) const;
  Sampler createSampler(cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) const;
  void write(const Buffer& buffer, size_t offset, std::span<const uint8_t> from) const;
  void read(const Buffer& buffer, size_t offset, std::span<uint8_t> into) const;
  void copy(const Buffer& from, const Buffer& to, size_t toOffset, size_t bytes) const;

  Build build(const std::string& source, const std::string& options) const;
  Build build(std::span<const uint8_t> spirv, const std::string& options) const;
  static Kernel createKernel(const Program& program, const std::string& name);
  // Empty if the driver does not have the property.
  std::string kernelInfo(const Kernel& kernel, cl_kernel_work_group_info property) const;
  // Returns the kernel's time in nanoseconds.
  uint64_t launch(const Kernel& kernel, const std::vector<size_t>& global, const std::vector<size_t>& local) const;

 private:
  Build build(Program program, const std::string& options) const;

  cl_device_id device_;
  bool isCpu_;
  Context context_;
  CommandQueue queue_;
};

}  // namespace zescope::opencl
