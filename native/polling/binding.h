#pragma once

#include <napi.h>

#include "polling/sensor.h"

namespace zescope::polling {

// Adds the functions of `PollingAddon` in server/telemetry/polling-host.ts. `discover` is called at the first use.
void exportPolling(Napi::Env env, Napi::Object exports, std::vector<Card> (*discover)());

}  // namespace zescope::polling
