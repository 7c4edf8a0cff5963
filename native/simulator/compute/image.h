#pragma once

#include "simulator/compute/cpu.h"
#include "simulator/driver/driver.h"

namespace zescope::sim {

struct Image : Object {
  Image(int card, const ze_image_desc_t& desc);

  size_t bytesIn(const ze_image_region_t& region) const;
  // The whole image for null. Rejects one that does not lie inside it.
  ze_image_region_t regionOf(const ze_image_region_t* given) const;
  // Between a region and memory in which its rows follow one another.
  void copy(const ze_image_region_t& region, uint8_t* memory, bool toImage);

  const CpuImage shape;
  std::vector<uint8_t> pixels;
};

struct Sampler : Object {
  Sampler(int card, const ze_sampler_desc_t& desc);

  const CpuSampler settings;
};

}  // namespace zescope::sim
