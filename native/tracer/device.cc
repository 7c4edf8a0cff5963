#include "tracer/device.h"

#include <algorithm>

#include "common/raw_clock.h"
#include "level-zero/handle.h"

namespace zescope::tracer {
namespace {

constexpr uint64_t kFollowEveryNs = 100'000'000;
// How far the two clocks may seem to disagree.
constexpr int64_t kSlackNs = 1'000'000;

ze_device_properties_t propertiesOf(ze_device_handle_t device) {
  ze_device_properties_t properties{.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2};
  ZE_CALL(zeDeviceGetProperties, device, &properties);
  if (!properties.timerResolution || !properties.kernelTimestampValidBits || !properties.timestampValidBits)
    throw std::runtime_error(std::string(properties.name) + " has no timer");
  return properties;
}

std::vector<ze_command_queue_group_properties_t> enginesOf(ze_device_handle_t device) {
  return ze::enumerate<ze_command_queue_group_properties_t>(
      [&](auto count, auto items) { ZE_CALL(zeDeviceGetCommandQueueGroupProperties, device, count, items); },
      {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES});
}

}  // namespace

Device::Device(ze_device_handle_t handle)
    : handle(handle),
      place(ze::placeOf(handle)),
      properties(propertiesOf(handle)),
      engines_(enginesOf(handle)),
      sharedBits_(std::min(properties.timestampValidBits, properties.kernelTimestampValidBits)),
      kernelWrapNs_(metrics::wrapPeriodNs(properties.timerResolution, properties.kernelTimestampValidBits)),
      clock_(metrics::wrapPeriodNs(properties.timerResolution, sharedBits_)) {}

bool Device::computes(uint32_t ordinal) const {
  return ordinal < engines_.size() && (engines_[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE);
}

void Device::followClock(uint64_t nowNs) {
  if (nowNs < followedNs_ + kFollowEveryNs) return;
  uint64_t hostNs = 0, ticks = 0;
  const auto result = ZE_TRY(zeDeviceGetGlobalTimestamps, handle, &hostNs, &ticks);
  followedNs_ = rawClockNs();
  if (result != ZE_RESULT_SUCCESS) return;
  // The specification does not say which of the host's clocks a driver reads.
  const bool ourClock = hostNs >= nowNs && hostNs <= followedNs_;
  clock_.observe(ourClock ? hostNs : followedNs_, toNs(ticks, sharedBits_));
}

void Device::time(LaunchRecord& launch, ze_kernel_timestamp_data_t ticks, uint64_t seenNs, const StartCauses& causes) {
  const auto earliestNs = static_cast<int64_t>(causes.submittedNs), latestNs = static_cast<int64_t>(seenNs);
  followClock(seenNs);
  int64_t durationNs = nsBetween(ticks.kernelStart, ticks.kernelEnd);
  const int64_t elapsedNs = latestNs - earliestNs;
  const int64_t deviceEndNs = clock_.empty() ? 0 : clock_.unwrapBefore(toNs(ticks.kernelEnd, sharedBits_), latestNs);
  const int64_t startNs = clock_.toHost(deviceEndNs - durationNs);
  const bool aligned = !clock_.empty() && startNs >= earliestNs - kSlackNs && startNs <= latestNs + kSlackNs;
  // A small copy can take less than a tick, but then it lies where it should.
  if ((durationNs == 0 && !aligned) || durationNs > elapsedNs + elapsedNs / 1000 + kSlackNs) {
    launch.timing = Timing::kNoTimestamps;
    return;
  }

  const auto turns = turnsMissed(aligned ? startNs : latestNs - durationNs, kernelWrapNs_, causes);
  durationNs += turns.value_or(0) * kernelWrapNs_;
  launch.timing = !turns ? Timing::kMayHaveWrapped : aligned ? Timing::kExact : Timing::kUnaligned;
  launch.startNs = aligned ? (turns > 0 ? clock_.toHost(deviceEndNs - durationNs) : startNs) : latestNs - durationNs;
  launch.durationNs = durationNs;
}

int64_t Device::toNs(uint64_t ticks, uint32_t bits) const {
  return metrics::ticksToNs(ticks, properties.timerResolution, bits);
}

}  // namespace zescope::tracer
