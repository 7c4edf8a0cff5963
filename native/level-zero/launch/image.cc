#include "level-zero/launch/image.h"

namespace zescope::launch {

Image::Image(Engine& engine, const std::vector<uint32_t>& sizes, ze_image_format_t format, size_t bytes)
    : engine_(engine), bytes_(bytes) {
  constexpr ze_image_type_t kTypes[] = {ZE_IMAGE_TYPE_1D, ZE_IMAGE_TYPE_2D, ZE_IMAGE_TYPE_3D};
  if (sizes.empty() || sizes.size() > std::size(kTypes)) throw std::out_of_range("An image has one to three sizes");
  const auto size = [&](size_t axis) { return axis < sizes.size() ? sizes[axis] : 1; };
  const ze_image_desc_t desc{.stype = ZE_STRUCTURE_TYPE_IMAGE_DESC,
                             .flags = ZE_IMAGE_FLAG_KERNEL_WRITE,
                             .type = kTypes[sizes.size() - 1],
                             .format = format,
                             .width = size(0),
                             .height = size(1),
                             .depth = size(2)};
  ZE_CALL(zeImageCreate, engine.context(), engine.device().handle, &desc, image_.out());
}

void Image::requireWhole(size_t bytes) const {
  if (bytes != bytes_) throw std::out_of_range("An image is copied whole");
}

void Image::write(std::span<const uint8_t> from) {
  requireWhole(from.size());
  engine_.run([&](auto list) {
    ZE_CALL(zeCommandListAppendImageCopyFromMemory, list, get(), from.data(), nullptr, nullptr, 0, nullptr);
  });
}

void Image::read(std::span<uint8_t> into) {
  requireWhole(into.size());
  engine_.run([&](auto list) {
    ZE_CALL(zeCommandListAppendImageCopyToMemory, list, into.data(), get(), nullptr, nullptr, 0, nullptr);
  });
}

Sampler createSampler(const Engine& engine, bool normalized, uint32_t addressing, uint32_t filter) {
  const ze_sampler_desc_t desc{ZE_STRUCTURE_TYPE_SAMPLER_DESC, nullptr,
                               static_cast<ze_sampler_address_mode_t>(addressing),
                               static_cast<ze_sampler_filter_mode_t>(filter), normalized};
  Sampler sampler;
  ZE_CALL(zeSamplerCreate, engine.context(), engine.device().handle, &desc, sampler.out());
  return sampler;
}

}  // namespace zescope::launch
