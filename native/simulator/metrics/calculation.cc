// From raw data to values.

#include <cstdlib>
#include <cstring>
#include <utility>

#include "simulator/metrics/eu_stall.h"
#include "simulator/metrics/groups.h"

namespace zescope::sim {
namespace {

using Bytes = std::span<const uint8_t>;
using Values = std::span<zet_typed_value_t>;

// Raw data has no alignment.
template <typename Item>
Item itemAt(Bytes data, size_t index) {
  Item item;
  std::memcpy(&item, data.data() + index * sizeof item, sizeof item);
  return item;
}

size_t reportSize(const Group& group) {
  return group.source() == kEuStall ? sizeof(StallRecord) : group.timeBased ? sizeof(Report) : sizeof(QueryReport);
}

uint32_t mostValues(Group& group, Bytes data) {
  failIf(data.size() % reportSize(group) != 0, ZE_RESULT_ERROR_INVALID_SIZE);
  return data.size() / reportSize(group) * group.columns().size();
}

uint32_t calculateStream(Group& group, Bytes data, Values values) {
  const Exclusive exclusive(group);
  const auto& columns = group.columns();
  size_t written = 0;
  for (size_t index = 0; index < data.size() / sizeof(Report); index++) {
    const auto report = itemAt<Report>(data, index);
    if (group.lastReport && report.ticks <= group.lastReport->ticks)
      violation("data is calculated twice or out of order");
    if (group.lastReport && written + columns.size() <= values.size()) {
      calculateRow(columns, *group.lastReport, report, report, &values[written]);
      written += columns.size();
    }
    group.lastReport = report;
  }
  return written;
}

uint32_t calculateQueries(Group& group, Bytes data, Values values) {
  const auto& columns = group.columns();
  const size_t rows = std::min(data.size() / sizeof(QueryReport), values.size() / columns.size());
  for (size_t row = 0; row < rows; row++) {
    const auto report = itemAt<QueryReport>(data, row);
    calculateRow(columns, report.begin, report.end, report.begin, &values[row * columns.size()]);
  }
  return rows * columns.size();
}

uint32_t calculate(Group& group, Bytes data, Values values) {
  if (mostValues(group, data) == 0) return 0;
  failIf(!values.data(), ZE_RESULT_ERROR_INVALID_ARGUMENT);
  if (group.source() == kEuStall) return calculateStalls(data, values);
  return group.timeBased ? calculateStream(group, data, values) : calculateQueries(group, data, values);
}

bool hasHeader(const uint8_t* data, size_t size) {
  // Intel's driver reads the first word whatever the size.
  if (!data) reject("the data pointer is null", ZE_RESULT_ERROR_INVALID_NULL_POINTER);
  return size >= sizeof(MultiTileHeader) && itemAt<uint32_t>({data, size}, 0) == MultiTileHeader::kMagic;
}

Bytes dataOfTile(Bytes data, size_t tile) {
  const auto header = itemAt<MultiTileHeader>(data, 0);
  const size_t start = size_t{header.dataAt} + header.offsets[tile];
  if (start + header.sizes[tile] > data.size())
    reject("a tile's header entry is not valid", ZE_RESULT_ERROR_INVALID_SIZE);
  return data.subspan(start, header.sizes[tile]);
}

void checkType(const Group& group, zet_metric_group_calculation_type_t type) {
  const bool maxima = type == ZET_METRIC_GROUP_CALCULATION_TYPE_MAX_METRIC_VALUES;
  failIf(maxima && group.source() == kEuStall, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

void warnOfDroppedStalls(const Group& group) {
  failIf(group.source() == kEuStall && conditions().stallDataDropped, kDroppedData);
}

}  // namespace

void zetMetricGroupCalculateMetricValues(zet_metric_group_handle_t handle, zet_metric_group_calculation_type_t type,
                                         size_t size, const uint8_t* data, uint32_t* count, zet_typed_value_t* values) {
  const auto group = get<Group>(handle);
  checkType(*group, type);
  failIf(hasHeader(data, size), ZE_RESULT_ERROR_INVALID_ARGUMENT);
  failIf(size == 0, ZE_RESULT_NOT_READY);
  if (*count == 0) {
    *count = mostValues(*group, {data, size});
    return;
  }
  *count = calculate(*group, {data, size}, {values, *count});
  warnOfDroppedStalls(*group);
}

void zetMetricGroupCalculateMultipleMetricValuesExp(zet_metric_group_handle_t handle,
                                                    zet_metric_group_calculation_type_t type, size_t size,
                                                    const uint8_t* data, uint32_t* setCount, uint32_t* totalCount,
                                                    uint32_t* counts, zet_typed_value_t* values) {
  const auto group = get<Group>(handle);
  checkType(*group, type);
  const bool multiTile = hasHeader(data, size);
  const auto parts = multiTile ? group->onTiles() : std::vector{group.get()};
  const auto dataOf = [&](size_t tile) { return multiTile ? dataOfTile({data, size}, tile) : Bytes(data, size); };
  const bool sizing = *totalCount == 0 || (multiTile && *setCount == 0);
  const uint32_t room = std::exchange(*totalCount, 0);

  uint32_t most = 0;
  for (size_t tile = 0; tile < parts.size(); tile++) most += mostValues(*parts[tile], dataOf(tile));
  if (most == 0) *setCount = 0;
  failIf(most == 0, multiTile ? ZE_RESULT_ERROR_INVALID_SIZE : ZE_RESULT_NOT_READY);
  if (sizing || !multiTile) *setCount = parts.size();
  if (sizing) {
    *totalCount = most;
    return;
  }
  if (*setCount > parts.size()) {
    violation("there are more sets than tiles");
    std::abort();
  }
  for (size_t tile = 0; tile < *setCount; tile++) {
    counts[tile] = calculate(*parts[tile], dataOf(tile), {values + *totalCount, room - *totalCount});
    *totalCount += counts[tile];
  }
  warnOfDroppedStalls(*group);
}

}  // namespace zescope::sim
