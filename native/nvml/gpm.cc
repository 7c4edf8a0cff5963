#include <memory>

#include "nvml/sensors.h"

namespace zescope::nvml {
namespace {

using namespace polling;

constexpr double kMebibyte = 1 << 20;

struct MetricSpec {
  // As in server/drivers/nvml/gpm-metrics.ts.
  const char* name;
  unsigned id;
  double scale = 1;
};

constexpr MetricSpec kMetrics[] = {
    {"GraphicsActive", 1},
    {"SmActive", 2},
    {"SmOccupancy", 3},
    {"IntegerActive", 4},
    {"TensorActive", 5},
    {"DramBandwidthUse", 10},
    {"Fp64Active", 11},
    {"Fp32Active", 12},
    {"Fp16Active", 13},
    {"PcieSent", 20, kMebibyte},
    {"PcieReceived", 21, kMebibyte},
    {"NvlinkReceived", 60, kMebibyte},
    {"NvlinkSent", 61, kMebibyte},
};

using Snapshot = std::shared_ptr<GpmSampleHandle>;

Snapshot takeSnapshot(Device device) {
  Snapshot snapshot(NVML_GET(GpmSample, nvmlGpmSampleAlloc),
                    [](GpmSample sample) { NVML_TRY(nvmlGpmSampleFree, sample); });
  NVML_CALL(nvmlGpmSampleGet, device, snapshot.get());
  return snapshot;
}

Values metricsBetween(const Snapshot& earlier, const Snapshot& later) {
  GpmQuery query{.count = std::size(kMetrics), .earlier = earlier.get(), .later = later.get()};
  for (unsigned place = 0; place < query.count; place++) query.metrics[place].id = kMetrics[place].id;
  NVML_CALL(nvmlGpmMetricsGet, &query);
  Values values;
  for (unsigned place = 0; place < query.count; place++) {
    const auto& metric = query.metrics[place];
    values.push_back(metric.result == kSuccess ? known(metric.value * kMetrics[place].scale)
                                               : missing(DriverError("nvmlGpmMetricsGet", resultName(metric.result))));
  }
  return values;
}

}  // namespace

Sensor gpmSensor(Device device) {
  const bool supported = NVML_GET(GpmSupport, nvmlGpmQueryDeviceSupport, device).supported;
  check("nvmlGpmQueryDeviceSupport", supported ? kSuccess : kNotSupported);
  Reader reader{.read = [=, latest = Snapshot()]() mutable {
    // Forgotten first, so that after a failure no row spans the time that was missed.
    const auto earlier = std::exchange(latest, nullptr);
    latest = takeSnapshot(device);
    return earlier ? metricsBetween(earlier, latest) : Values(std::size(kMetrics), missing("pending"));
  }};
  for (const auto& metric : kMetrics) reader.fields.push_back(metric.name);
  return {.kind = "gpm", .readers = {reader}};
}

}  // namespace zescope::nvml
