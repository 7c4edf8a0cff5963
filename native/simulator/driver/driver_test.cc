#include <level_zero/zet_api.h>

#include <cstdlib>

#include "simulator/testing/scenario.h"

namespace zescope::sim {
namespace {

constexpr char kMax[] = "ZESCOPE_SIMULATOR_MODEL=max";
constexpr char kComposite[] = "ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE";

// Each device as "bus.mark(tiles)", where the mark is the UUID's last byte.
std::string layout() {
  std::string text;
  for (const auto& device : ze::devices()) {
    const auto& id = device.properties.uuid.id;
    text += std::to_string(id[8]) + "." + std::to_string(id[15]) + "(" + std::to_string(device.tiles.size()) + ") ";
  }
  return text;
}

CLIENT_TEST("max lists its tiles by default", kMax) {
  CHECK(layout() == "41.1(0) 41.2(0) 58.1(0) 58.2(0) ");
}

CLIENT_TEST("the composite hierarchy lists cards", kMax, kComposite) {
  CHECK(layout() == "41.0(2) 58.0(2) ");
}

CLIENT_TEST("an affinity mask counts tiles when flat", kMax, "ZE_AFFINITY_MASK=1,2") {
  CHECK(layout() == "41.2(0) 58.1(0) ");
}

CLIENT_TEST("an affinity mask counts cards when composite", kMax, kComposite, "ZE_AFFINITY_MASK=0.1,1") {
  CHECK(layout() == "41.2(0) 58.0(2) ");
}

CLIENT_TEST("an old driver lists cards and is reached through zeInit", kMax) {
  state().conditions.oldDriver = state().conditions.driverPerCard = true;
  CHECK(layout() == "41.0(2) 58.0(2) ");
  CHECK(ze::drivers().size() == 2);
  CHECK(callNamed("zeInitDrivers").count == 0);
  uint32_t count = 0;
  CHECK_RESULT(SUCCESS, zetMetricGroupGet, ze::devices()[0].handle, &count, nullptr);
  CHECK(count == 0);
}

CLIENT_TEST("a failed initialisation is remembered", "ZET_ENABLE_METRICS=1") {
  state().conditions.metricsLibrariesMissing = true;
  CHECK(ZE_TRY(zeInit, 0) != ZE_RESULT_SUCCESS);
  state().conditions.metricsLibrariesMissing = false;
  unsetenv("ZET_ENABLE_METRICS");
  CHECK(ZE_TRY(zeInit, 0) != ZE_RESULT_SUCCESS);
}

CLIENT_TEST("metrics are off unless they were asked for before initialising") {
  const auto device = ze::devices()[0];
  setenv("ZET_ENABLE_METRICS", "1", 1);
  uint32_t count = 0;
  CHECK_RESULT(ERROR_DEPENDENCY_UNAVAILABLE, zetMetricGroupGet, device.handle, &count, nullptr);
  CHECK_RESULT(ERROR_UNINITIALIZED, zetContextActivateMetricGroups, contextOn(device).get(), device.handle, 0, nullptr);
}

CLIENT_TEST("the timer's resolution depends on the stype and a wrong stype is a violation") {
  const auto device = ze::devices()[0];
  CHECK(device.properties.timerResolution == 19'200'000);
  ze_device_properties_t properties{ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
  CHECK_RESULT(SUCCESS, zeDeviceGetProperties, device.handle, &properties);
  CHECK(properties.timerResolution == 52);
  CHECK(takeViolations() == "");
  properties.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC;
  CHECK_RESULT(SUCCESS, zeDeviceGetProperties, device.handle, &properties);
  CHECK_VIOLATION("zeDeviceGetProperties: stype is 13");
}

CLIENT_TEST("use after close is a violation") {
  auto* const closed = contextOn(ze::devices()[0]).get();
  CHECK_RESULT(ERROR_INVALID_ARGUMENT, zeContextGetStatus, closed);
  CHECK_VIOLATION("zeContextGetStatus: a handle was closed");
}

CLIENT_TEST("a fault strikes only the calls and the card that it names", kMax, kComposite) {
  const auto devices = ze::devices();
  callNamed("zeDeviceGetStatus").fault = {FaultAction::kFail, ZE_RESULT_ERROR_UNKNOWN, 1, 2, 1};
  std::string results;
  for (const int card : {1, 0, 1, 1, 1}) results += ZE_TRY(zeDeviceGetStatus, devices[card].handle) ? 'x' : '.';
  CHECK(results == "..xx.");
  state().cards[0].resets++;
  CHECK_RESULT(ERROR_DEVICE_LOST, zeDeviceGetStatus, devices[0].handle);
}

}  // namespace
}  // namespace zescope::sim
