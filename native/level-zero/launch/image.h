#pragma once

#include <span>
#include <vector>

#include "level-zero/launch/engine.h"

namespace zescope::launch {

// An image that kernels may read and write. It is copied whole, with nothing between its rows.
class Image {
 public:
  // With one size for each dimension.
  Image(Engine& engine, const std::vector<uint32_t>& sizes, ze_image_format_t format, size_t bytes);

  ze_image_handle_t get() const { return image_.get(); }
  void write(std::span<const uint8_t> from);
  void read(std::span<uint8_t> into);

 private:
  void requireWhole(size_t bytes) const;

  Engine& engine_;
  size_t bytes_;
  ImageHandle image_;
};

Sampler createSampler(const Engine& engine, bool normalized, uint32_t addressing, uint32_t filter);

}  // namespace zescope::launch
