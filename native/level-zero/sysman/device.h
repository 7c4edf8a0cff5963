#pragma once

#include <level_zero/zes_api.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "level-zero/devices.h"
#include "level-zero/handle.h"
#include "level-zero/sysman/linux/gpu.h"
#include "polling/gate.h"
#include "polling/sensor.h"

namespace zescope::sysman {

// A card that Sysman may be asked about. The API gives core and Sysman handles one type, though passing a core handle
// crashes a driver that zesInit started; this type can only be had from the mode that is in use.
class Device {
 public:
  // By legacy Sysman if the process was started with ZES_ENABLE_SYSMAN=1, else by zesInit. Never by both.
  static const std::vector<Device>& all();

  zes_device_handle_t handle() const { return handle_; }
  const zes_device_properties_t& properties() const { return properties_; }
  const std::string& uuid() const { return uuid_; }
  // Empty for an undivided card.
  const polling::Values& tileUuids() const { return tileUuids_; }

  // Empty for a simulated card, whose PCI address may be a real one's.
  const std::optional<kernel::Gpu>& kernelGpu() const { return kernelGpu_; }

  // Once polling has begun, every call goes through this. Intel's releases 23.35 to 23.48 read sysfs through a cache of
  // open files that a card's sensors share without a lock.
  const std::shared_ptr<polling::Gate>& gate() const { return gate_; }

  // The tile that a component's properties put it on. An undivided card has none.
  template <typename Properties>
  std::optional<uint32_t> tileOf(const Properties& component) const {
    if (!component.onSubdevice || tileUuids_.empty()) return std::nullopt;
    return component.subdeviceId;
  }

 private:
  explicit Device(zes_device_handle_t standalone);
  explicit Device(const ze::Device& core);
  static std::vector<Device> discover();

  zes_device_handle_t handle_;
  zes_device_properties_t properties_{.stype = ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES,
                                      .core = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES}};
  std::string uuid_;
  polling::Values tileUuids_;
  std::optional<kernel::Gpu> kernelGpu_;
  std::shared_ptr<polling::Gate> gate_ = std::make_shared<polling::Gate>(std::chrono::milliseconds(250));
};

}  // namespace zescope::sysman

// The handles that one of the zesDeviceEnum… calls lists.
#define ZES_LIST(Handle, call, device) \
  ::zescope::ze::enumerate<Handle>([&](auto count, auto items) { ZE_CALL(call, (device).handle(), count, items); })
