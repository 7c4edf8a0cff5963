#pragma once

#include "level-zero/sysman/device.h"

namespace zescope::sysman {

// Every card, with its identity and sensors.
std::vector<polling::Card> discoverCards();

}  // namespace zescope::sysman
