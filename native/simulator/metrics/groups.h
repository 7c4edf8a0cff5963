#pragma once

#include <mutex>
#include <optional>

#include "simulator/driver/driver.h"
#include "simulator/metrics/report.h"

namespace zescope::sim {

// One metric set, for one sampling type, on one device.
struct Group : Object {
  Group(Device& device, const MetricSet& set, bool timeBased)
      : Object(Kind::kPermanent, device.card), device(device), set(set), timeBased(timeBased) {}

  Source source() const { return set.domain == kEuStallDomain ? kEuStall : kOa; }
  // The set's metrics, then the metadata.
  const std::vector<Metric>& columns();
  // The same group on each tile of a card that has several, and otherwise this one.
  std::vector<Group*> onTiles();
  bool isActive() const;
  // For a group that is on one tile.
  int tileIndex() const { return device.tileIndices()[0]; }
  Tile& tile() const { return state().cards[card].tiles[tileIndex()]; }

  Device& device;
  const MetricSet& set;
  const bool timeBased;
  std::vector<Group*> parts;
  std::vector<std::shared_ptr<Object>> metricHandles;
  // Open streamers and query pools.
  std::atomic<int> users = 0;
  // What calculation remembers of the stream.
  std::optional<Report> lastReport;

 private:
  std::once_flag described_;
  std::vector<Metric> columns_;
};

struct DeviceMetrics {
  std::vector<std::shared_ptr<Group>> groups;
  std::vector<Group*> active;
};

// What precedes the data of a card that has several tiles.
struct MultiTileHeader {
  static constexpr uint32_t kMagic = 0xFFFEDCBA;

  uint32_t magic = kMagic;
  uint32_t tileCount = kMaxTiles;
  uint32_t offsetsAt = offsetof(MultiTileHeader, offsets);
  uint32_t sizesAt = offsetof(MultiTileHeader, sizes);
  uint32_t dataAt = sizeof(MultiTileHeader);
  uint32_t offsets[kMaxTiles];
  uint32_t sizes[kMaxTiles];
};

// The group behind a handle, which must be one of this device's.
std::shared_ptr<Group> groupOn(const Device& device, zet_metric_group_handle_t handle);

// Whether the kernel would refuse this process a tile's counters.
bool kernelRefuses(const Tile& tile, Source source);

void zetMetricGroupCalculateMetricValues(zet_metric_group_handle_t group, zet_metric_group_calculation_type_t type,
                                         size_t size, const uint8_t* data, uint32_t* count, zet_typed_value_t* values);
void zetMetricGroupCalculateMultipleMetricValuesExp(zet_metric_group_handle_t group,
                                                    zet_metric_group_calculation_type_t type, size_t size,
                                                    const uint8_t* data, uint32_t* setCount, uint32_t* totalCount,
                                                    uint32_t* counts, zet_typed_value_t* values);

}  // namespace zescope::sim
