#pragma once

#include <level_zero/zes_ddi.h>

#include "simulator/device/workload.h"
#include "simulator/driver/driver.h"

namespace zescope::sim {

enum class Part { kTemperature, kFrequency, kPower, kEngine, kMemory, kFan, kRas };

// A sensor or control of a card, or of one of its tiles. `type` is the API's own enumeration for its part.
struct Component : Object {
  Component(Part part, int card, int tile, int type)
      : Object(Kind::kPermanent, card), part(part), tile(tile), type(type) {}

  // The state of its tile, or of the card's only one.
  Tile& tileState() const { return state().cards[card].tiles[std::max(tile, 0)]; }

  template <typename Properties>
  Properties& describe(Properties* out, uint32_t stype) const {
    auto& properties = blank(out, stype);
    properties.onSubdevice = tile != kWholeCard;
    properties.subdeviceId = std::max(tile, 0);
    return properties;
  }

  const Part part;
  const int tile;
  const int type;
};

// The card behind a Sysman device handle, or behind a core one where legacy Sysman is on.
int sysmanCard(zes_device_handle_t handle);

std::shared_ptr<Component> component(const void* handle, Part part);
const std::vector<std::shared_ptr<Component>>& componentsOf(int card, Part part);

// A look at a tile, or at all tiles of a card together, as it is now. It holds the lock.
class Reading {
 public:
  Reading(int card, int tile);
  explicit Reading(const Component& component) : Reading(component.card, component.tile) {}

  // Logs a value that is about to be returned.
  double emit(const char* name, double value) const;

  // Sums over the tiles, but for the temperature, which is their highest.
  Physics physics{};
  double watts = 0;
  // The last tile's.
  Activity activity{};
  // By steady_clock, which is not the clock of the core API.
  uint64_t timestampUs;

 private:
  Lock lock_;
  int card_;
  int tile_;
};

inline void requireSupported(bool supported) {
  failIf(!supported, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

// A value, or the -1 that stands for an unknown one.
template <typename Number>
Number orSentinel(Number value, bool known = true) {
  return known && !conditions().sentinels ? value : -1;
}

void zesDeviceProcessesGetState(zes_device_handle_t device, uint32_t* count, zes_process_state_t* processes);
void zesDevicePciGetProperties(zes_device_handle_t device, zes_pci_properties_t* out);
void zesDevicePciGetState(zes_device_handle_t device, zes_pci_state_t* out);
void zesDevicePciGetStats(zes_device_handle_t device, zes_pci_stats_t* out);

}  // namespace zescope::sim
