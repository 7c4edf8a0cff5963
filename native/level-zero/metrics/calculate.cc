#include "level-zero/metrics/calculate.h"

#include "level-zero/loader.h"

namespace zescope::ze {
namespace {

constexpr auto kValues = ZET_METRIC_GROUP_CALCULATION_TYPE_METRIC_VALUES;
constexpr auto kDroppedData = static_cast<ze_result_t>(0x70020001);

// False if the loader or the driver lacks the call.
bool calculateSets(const Group& group, std::span<const uint8_t> raw, Calculation& result) {
  constexpr auto kCall = "zetMetricGroupCalculateMultipleMetricValuesExp";
  uint32_t sets = 0, count = 0;
  const auto call = [&](uint32_t* setSizes, zet_typed_value_t* values) {
    return ZE_TRY(zetMetricGroupCalculateMultipleMetricValuesExp, group.handle, kValues, raw.size(), raw.data(), &sets,
                  &count, setSizes, values);
  };
  const auto sized = call(nullptr, nullptr);
  if (sized == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE || sized == ZE_RESULT_ERROR_UNINITIALIZED) return false;
  droppedData(kCall, sized);
  result.setSizes.assign(sets, 0);
  result.values.resize(count);
  // The first call gave upper bounds.
  result.dropped = count > 0 && droppedData(kCall, call(result.setSizes.data(), result.values.data()));
  result.setSizes.resize(sets);
  result.values.resize(count);
  return true;
}

void calculateOneSet(const Group& group, std::span<const uint8_t> raw, Calculation& result) {
  uint32_t count = 0;
  const auto call = [&](zet_typed_value_t* values) {
    return droppedData("zetMetricGroupCalculateMetricValues", ZE_TRY(zetMetricGroupCalculateMetricValues, group.handle,
                                                                     kValues, raw.size(), raw.data(), &count, values));
  };
  call(nullptr);
  result.values.resize(count);
  result.dropped = count > 0 && call(result.values.data());
  result.values.resize(count);
  result.setSizes = {count};
}

}  // namespace

bool droppedData(const char* call, ze_result_t result) {
  if (result != kDroppedData) check(call, result);
  return result == kDroppedData;
}

std::vector<uint8_t> dataOf(zet_metric_query_handle_t query) {
  size_t size = 0;
  ZE_CALL(zetMetricQueryGetData, query, &size, nullptr);
  std::vector<uint8_t> data(size);
  ZE_CALL(zetMetricQueryGetData, query, &size, data.data());
  data.resize(size);
  return data;
}

Calculation calculate(const Group& group, std::span<const uint8_t> raw, Calculation reused) {
  // The driver reads the data before it looks at the size.
  if (raw.empty()) return {};
  if (!calculateSets(group, raw, reused)) calculateOneSet(group, raw, reused);
  return reused;
}

}  // namespace zescope::ze
