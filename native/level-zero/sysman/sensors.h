#pragma once

#include "level-zero/sysman/device.h"

namespace zescope::sysman {

using Sensors = std::vector<polling::Sensor>;

// Each throws if the driver refuses to list that kind. An empty list is normal.
Sensors frequencySensors(const Device& device);
Sensors powerSensors(const Device& device);
Sensors temperatureSensors(const Device& device);
Sensors engineSensors(const Device& device);
Sensors memorySensors(const Device& device);
Sensors fanSensors(const Device& device);
Sensors errorSensors(const Device& device);

// A sensor for each handle that `describe` does not throw for. Throws if it does for all.
template <typename Handle, typename Describe>
Sensors describeEach(const std::vector<Handle>& handles, Describe describe) {
  Sensors sensors;
  for (const auto& handle : handles) {
    try {
      sensors.push_back(describe(handle));
    } catch (const ze::Error&) {
      if (sensors.empty() && &handle == &handles.back()) throw;
    }
  }
  return sensors;
}

}  // namespace zescope::sysman
