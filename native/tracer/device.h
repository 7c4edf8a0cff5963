#pragma once

#include <vector>

#include "level-zero/devices.h"
#include "level-zero/metrics/clock_model.h"
#include "trace-log/log.h"
#include "tracer/wraps.h"

namespace zescope::tracer {

// A card or a tile that the program uses, and its clock.
class Device {
 public:
  explicit Device(ze_device_handle_t handle);

  bool computes(uint32_t ordinal) const;
  // Fills in the times of a launch that was seen to have ended at `seenNs`.
  void time(LaunchRecord& launch, ze_kernel_timestamp_data_t ticks, uint64_t seenNs, const StartCauses& causes);
  // From one kernel timestamp to a later one, but for whole turns of the counter.
  int64_t nsBetween(uint64_t from, uint64_t to) const { return toNs(to - from, properties.kernelTimestampValidBits); }

  const ze_device_handle_t handle;
  const ze::Place place;
  const ze_device_properties_t properties;

 private:
  // Pairs the device's clock with the host's, unless that was done a moment ago.
  void followClock(uint64_t nowNs);
  int64_t toNs(uint64_t ticks, uint32_t bits) const;

  const std::vector<ze_command_queue_group_properties_t> engines_;
  // The low bits, which kernel timestamps and the device's clock have in common.
  const uint32_t sharedBits_;
  const int64_t kernelWrapNs_;
  metrics::ClockModel clock_;
  uint64_t followedNs_ = 0;
};

}  // namespace zescope::tracer
