// Images and samplers, described as the CPU's OpenCL runtime will need them.

#include "simulator/compute/image.h"

#include <level_zero/ze_ddi.h>

#include <cstring>

#include "simulator/compute/runtimes.h"

namespace zescope::sim {
namespace {

// In the order of ze_image_format_layout_t, which goes on with packed and planar ones.
constexpr struct {
  uint32_t channels, bytes;
} kLayouts[] = {{1, 1}, {1, 2}, {1, 4}, {2, 1}, {4, 1}, {2, 2}, {4, 2}, {2, 4}, {4, 4}};

// By ze_image_format_type_t, and then for channels of 1, 2 and 4 bytes.
constexpr cl_channel_type kChannelTypes[][3] = {{CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32},
                                                {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32},
                                                {CL_UNORM_INT8, CL_UNORM_INT16, 0},
                                                {CL_SNORM_INT8, CL_SNORM_INT16, 0},
                                                {0, CL_HALF_FLOAT, CL_FLOAT}};

// By ze_sampler_address_mode_t.
constexpr cl_addressing_mode kAddressing[] = {CL_ADDRESS_NONE, CL_ADDRESS_REPEAT, CL_ADDRESS_CLAMP_TO_EDGE,
                                              CL_ADDRESS_CLAMP, CL_ADDRESS_MIRRORED_REPEAT};

CpuImage shapeOf(const ze_image_desc_t& desc) {
  const auto& format = desc.format;
  failIf(format.layout >= std::size(kLayouts) || format.type >= std::size(kChannelTypes),
         ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT);
  const auto [channels, bytes] = kLayouts[format.layout];
  const cl_channel_type channelType = kChannelTypes[format.type][bytes / 2];
  failIf(!channelType, ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT);
  const cl_channel_order four = format.x == ZE_IMAGE_FORMAT_SWIZZLE_B ? CL_BGRA : CL_RGBA;
  CpuImage shape{.order = channels == 1   ? CL_R
                          : channels == 2 ? CL_RG
                                          : four,
                 .channelType = channelType,
                 .pixelBytes = channels * bytes};
  switch (desc.type) {
    case ZE_IMAGE_TYPE_1D:
      shape.type = CL_MEM_OBJECT_IMAGE1D;
      shape.sizes = {desc.width, 1, 1};
      break;
    case ZE_IMAGE_TYPE_2D:
      shape.type = CL_MEM_OBJECT_IMAGE2D;
      shape.sizes = {desc.width, desc.height, 1};
      break;
    case ZE_IMAGE_TYPE_3D:
      shape.type = CL_MEM_OBJECT_IMAGE3D;
      shape.sizes = {desc.width, desc.height, desc.depth};
      break;
    default:
      throw Failure{ZE_RESULT_ERROR_UNSUPPORTED_FEATURE};
  }
  const uint32_t largest = desc.type == ZE_IMAGE_TYPE_3D ? kMax3dImageSize : kMaxImageSize;
  for (const size_t size : shape.sizes) failIf(size == 0 || size > largest, ZE_RESULT_ERROR_INVALID_SIZE);
  failIf(shape.bytes() > kMaxAllocationBytes, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
  return shape;
}

CpuSampler settingsOf(const ze_sampler_desc_t& desc) {
  failIf(desc.addressMode >= std::size(kAddressing), ZE_RESULT_ERROR_INVALID_ENUMERATION);
  const bool linear = desc.filterMode == ZE_SAMPLER_FILTER_MODE_LINEAR;
  return {desc.isNormalized != 0, kAddressing[desc.addressMode],
          cl_filter_mode(linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST)};
}

void zeImageCreate(ze_context_handle_t context, ze_device_handle_t device, const ze_image_desc_t* desc,
                   ze_image_handle_t* out) {
  failIf(!model().hasImages(), ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  give(out,
       *create<Image>(get<Context>(context), get<Device>(device)->card, typed(desc, ZE_STRUCTURE_TYPE_IMAGE_DESC)));
}

void zeImageDestroy(ze_image_handle_t image) {
  destroy<Image>(image);
}

void zeSamplerCreate(ze_context_handle_t context, ze_device_handle_t device, const ze_sampler_desc_t* desc,
                     ze_sampler_handle_t* out) {
  failIf(!model().hasImages(), ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  give(out,
       *create<Sampler>(get<Context>(context), get<Device>(device)->card, typed(desc, ZE_STRUCTURE_TYPE_SAMPLER_DESC)));
}

void zeSamplerDestroy(ze_sampler_handle_t sampler) {
  destroy<Sampler>(sampler);
}

}  // namespace

Image::Image(int card, const ze_image_desc_t& desc)
    : Object(Kind::kImage, card), shape(shapeOf(desc)), pixels(shape.bytes()) {}

size_t Image::bytesIn(const ze_image_region_t& region) const {
  return shape.pixelBytes * region.width * region.height * region.depth;
}

ze_image_region_t Image::regionOf(const ze_image_region_t* given) const {
  const auto [width, height, depth] = shape.sizes;
  if (!given) return {0, 0, 0, uint32_t(width), uint32_t(height), uint32_t(depth)};
  const auto fits = [](size_t origin, size_t size, size_t whole) { return size > 0 && origin + size <= whole; };
  if (!fits(given->originX, given->width, width) || !fits(given->originY, given->height, height) ||
      !fits(given->originZ, given->depth, depth)) {
    reject("the region is empty, or runs past the image");
  }
  return *given;
}

void Image::copy(const ze_image_region_t& region, uint8_t* memory, bool toImage) {
  const size_t rowBytes = shape.pixelBytes * region.width;
  for (size_t z = region.originZ; z < region.originZ + region.depth; z++) {
    for (size_t y = region.originY; y < region.originY + region.height; y++, memory += rowBytes) {
      uint8_t* row = &pixels[((z * shape.sizes[1] + y) * shape.sizes[0] + region.originX) * shape.pixelBytes];
      std::memcpy(toImage ? row : memory, toImage ? memory : row, rowBytes);
    }
  }
}

Sampler::Sampler(int card, const ze_sampler_desc_t& desc) : Object(Kind::kSampler, card), settings(settingsOf(desc)) {}

SIM_TABLE(zeGetImage, ze_image_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeImageCreate);
  table->pfnDestroy = SIM_ENTRY(zeImageDestroy);
}

SIM_TABLE(zeGetSampler, ze_sampler_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeSamplerCreate);
  table->pfnDestroy = SIM_ENTRY(zeSamplerDestroy);
}

}  // namespace zescope::sim
