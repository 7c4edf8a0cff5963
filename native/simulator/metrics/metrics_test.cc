#include <cstring>

#include "common/raw_clock.h"
#include "level-zero/launch/handles.h"
#include "level-zero/metrics/groups.h"
#include "simulator/testing/scenario.h"

namespace zescope::sim {

namespace newer {
ze_result_t zetDeviceGetConcurrentMetricGroupsExp(zet_device_handle_t device, uint32_t count,
                                                  zet_metric_group_handle_t* groups, uint32_t* sizes,
                                                  uint32_t* setCount);
}

namespace {

constexpr char kMetrics[] = "ZET_ENABLE_METRICS=1";
constexpr char kMax[] = "ZESCOPE_SIMULATOR_MODEL=max";
constexpr auto kValues = ZET_METRIC_GROUP_CALCULATION_TYPE_METRIC_VALUES;
constexpr size_t kReportBytes = 256;

using Bytes = std::vector<uint8_t>;

struct Client {
  ~Client() {
    if (streamer) ZE_TRY(zetMetricStreamerClose, streamer);
  }

  zet_metric_group_handle_t find(const char* name, ze::Sampling sampling = ze::Sampling::time) const {
    return ze::findGroup(device.handle, name, sampling).handle;
  }
  void activate(std::vector<zet_metric_group_handle_t> groups) const {
    ZE_CALL(zetContextActivateMetricGroups, context.get(), device.handle, groups.size(), groups.data());
  }
  std::string tryOpen(zet_metric_group_handle_t which) {
    zet_metric_streamer_handle_t opened = nullptr;
    const auto result = ZE_TRY(zetMetricStreamerOpen, context.get(), device.handle, which, &desc, nullptr, &opened);
    if (opened) streamer = opened;
    return ze::resultName(result);
  }
  void start() {
    activate({group.handle});
    REQUIRE(tryOpen(group.handle) == "ZE_RESULT_SUCCESS");
  }
  ze_result_t tryPool(zet_metric_group_handle_t which, launch::QueryPool& pool) const {
    const zet_metric_query_pool_desc_t one{.stype = ZET_STRUCTURE_TYPE_METRIC_QUERY_POOL_DESC, .count = 1};
    return ZE_TRY(zetMetricQueryPoolCreate, context.get(), device.handle, which, &one, pool.out());
  }

  // Exactly this many bytes of reports.
  Bytes read(size_t bytes) {
    Bytes data(bytes);
    size_t filled = 0;
    waitUntil([&] {
      size_t size = bytes - filled;
      warnings += ZE_TRY(zetMetricStreamerReadData, streamer, 1, &size, &data[filled]) != ZE_RESULT_SUCCESS;
      return (filled += size) == bytes;
    });
    return data;
  }

  // One 64-bit column of some data.
  std::vector<uint64_t> column(const Bytes& data, const char* name) const {
    const auto metrics = ze::metricsOf(group);
    uint32_t count = 0;
    ZE_CALL(zetMetricGroupCalculateMetricValues, group.handle, kValues, data.size(), data.data(), &count, nullptr);
    std::vector<zet_typed_value_t> values(count);
    ZE_CALL(zetMetricGroupCalculateMetricValues, group.handle, kValues, data.size(), data.data(), &count,
            values.data());
    std::vector<uint64_t> found;
    for (size_t index = 0; index < count; index++) {
      if (std::strcmp(metrics[index % metrics.size()].name, name) == 0) found.push_back(values[index].value.ui64);
    }
    return found;
  }

  ze::Device device = ze::devices()[0];
  ze::Context context = contextOn(device);
  ze::Group group = ze::findGroup(device.handle, "ComputeBasic", ze::Sampling::time);
  zet_metric_streamer_desc_t desc{ZET_STRUCTURE_TYPE_METRIC_STREAMER_DESC, nullptr, 32768, 1'000'000};
  zet_metric_streamer_handle_t streamer = nullptr;
  int warnings = 0;
};

CLIENT_TEST("opening checks in the order of Intel's driver", kMetrics) {
  Client client;
  auto* const eventBased = client.find("ComputeBasic", ze::Sampling::event);
  CHECK(client.tryOpen(client.group.handle) == "ZE_RESULT_NOT_READY");
  CHECK(client.tryOpen(eventBased) == "ZE_RESULT_ERROR_INVALID_ARGUMENT");
  client.activate({eventBased});
  launch::QueryPool pool;
  CHECK(client.tryPool(client.group.handle, pool) == ZE_RESULT_ERROR_INVALID_ARGUMENT);
  CHECK(client.tryPool(eventBased, pool) == ZE_RESULT_SUCCESS);
  CHECK(client.tryOpen(eventBased) == "ZE_RESULT_ERROR_NOT_AVAILABLE");
  pool.reset();

  client.activate({client.group.handle, client.find("MertBasic")});
  state().conditions.otherProfiler = true;
  CHECK(client.tryOpen(client.group.handle) == "ZE_RESULT_ERROR_UNKNOWN");
  state().conditions.otherProfiler = false;
  CHECK(client.tryOpen(client.group.handle) == "ZE_RESULT_SUCCESS");
  CHECK(client.tryOpen(client.find("MertBasic")) == "ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE");
  CHECK(client.tryPool(eventBased, pool) == ZE_RESULT_ERROR_NOT_AVAILABLE);
  CHECK(takeViolations() == "");
}

CLIENT_TEST("of two groups of one domain the last is kept", kMetrics) {
  Client client;
  client.activate({client.group.handle, client.find("MemoryProfile")});
  CHECK_VIOLATION("two groups of one domain");
  CHECK(client.tryOpen(client.group.handle) == "ZE_RESULT_NOT_READY");
  CHECK(client.tryOpen(client.find("MemoryProfile")) == "ZE_RESULT_SUCCESS");
  client.activate({});
  CHECK_VIOLATION("MemoryProfile is deactivated while in use");
}

CLIENT_TEST("the period and the buffer are rewritten and sizing gives the capacity", kMetrics) {
  Client client;
  client.desc.notifyEveryNReports = 10;
  client.start();
  CHECK(client.desc.samplingPeriod == 851'968);
  CHECK(client.desc.notifyEveryNReports == 256);
  size_t size = 0;
  CHECK_RESULT(SUCCESS, zetMetricStreamerReadData, client.streamer, UINT32_MAX, &size, nullptr);
  CHECK(size == 128 << 10);
}

CLIENT_TEST("calculation remembers the last report", kMetrics) {
  Client client;
  client.start();
  CHECK(client.column(client.read(4 * kReportBytes), "GpuTime").size() == 3);
  const Bytes second = client.read(4 * kReportBytes);
  const auto times = client.column(second, "GpuTime");
  CHECK(times.size() == 4);
  // 16,384 ticks at 19.2 MHz, which is a little more than the period that was granted.
  for (const uint64_t ns : times) CHECK((ns == 853'333 || ns == 853'334));
  CHECK(takeViolations() == "");
  CHECK(client.column(second, "GpuTime")[0] > 1'000'000'000);
  CHECK_VIOLATION("calculated twice");

  uint32_t count = 0;
  CHECK_RESULT(NOT_READY, zetMetricGroupCalculateMetricValues, client.group.handle, kValues, 0, second.data(), &count,
               nullptr);
  CHECK_RESULT(ERROR_INVALID_SIZE, zetMetricGroupCalculateMetricValues, client.group.handle, kValues, 300,
               second.data(), &count, nullptr);
}

CLIENT_TEST("the timestamp wraps at 32 bits of ticks", kMetrics) {
  Client client;
  state().cards[0].wrapBitsAtStart = 32;
  state().cards[0].wrapAfterNs = 3'000'000;
  client.start();
  const auto stamps = client.column(client.read(6 * kReportBytes), "QueryBeginTime");
  const auto last = std::ranges::max_element(stamps);
  REQUIRE(last + 1 != stamps.end());
  // 2^32 and 2^14 ticks at 19.2 MHz.
  CHECK(static_cast<double>(*last - last[1]) == doctest::Approx(223'696'213'333.0 - 853'333).epsilon(1e-10));
}

CLIENT_TEST("after an overflow the first row spans the gap and the ledger adds up", kMetrics) {
  Client client;
  client.start();
  auto counts = client.column(client.read(2 * kReportBytes), "L3_BYTE_READ");
  state().cards[0].tiles[0].script = {.dropReports = 9};
  const auto after = client.column(client.read(2 * kReportBytes), "L3_BYTE_READ");
  CHECK(client.warnings == 1);
  CHECK(static_cast<double>(after[0]) / static_cast<double>(after[1]) == doctest::Approx(10).epsilon(0.3));
  const auto& totals = state().ledgers[0].metrics;
  const auto* total = std::ranges::find(totals, std::string_view("L3_BYTE_READ"), &MetricTotal::name);
  CHECK(total->sum == counts[0] + after[0] + after[1]);
  CHECK(total->inGaps == after[0]);
}

CLIENT_TEST("a buffer that is not read in time overflows", kMetrics) {
  Client client;
  client.desc = {ZET_STRUCTURE_TYPE_METRIC_STREAMER_DESC, nullptr, 1, 10'000};
  client.start();
  // The buffer holds 512 reports of 6.7 microseconds.
  waitUntil([fullNs = rawClockNs() + 4'000'000] { return rawClockNs() > fullNs; });
  client.read(kReportBytes);
  CHECK(client.warnings == 1);
  CHECK(state().ledgers[0].droppedReports > 0);
}

CLIENT_TEST("a card's data has a header and a set for each tile", kMetrics, kMax,
            "ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE") {
  Client client;
  client.start();
  Client tile{client.device.tiles[1]};
  CHECK(tile.tryOpen(tile.group.handle) == "ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE");

  waitUntil([dueNs = rawClockNs() + 3'000'000] { return rawClockNs() > dueNs; });
  Bytes data(36 + 2 * 3 * kReportBytes);
  size_t size = data.size();
  CHECK_RESULT(SUCCESS, zetMetricStreamerReadData, client.streamer, 1, &size, data.data());
  uint32_t sets = 0, total = 0, counts[2];
  CHECK_RESULT(ERROR_INVALID_ARGUMENT, zetMetricGroupCalculateMetricValues, client.group.handle, kValues, size,
               data.data(), &total, nullptr);
  const auto calculate = [&](zet_typed_value_t* values) {
    return ZE_TRY(zetMetricGroupCalculateMultipleMetricValuesExp, client.group.handle, kValues, size, data.data(),
                  &sets, &total, counts, values);
  };
  REQUIRE(calculate(nullptr) == ZE_RESULT_SUCCESS);
  const uint32_t columns = client.group.properties.metricCount;
  CHECK(total == 6 * columns);
  std::vector<zet_typed_value_t> values(total);
  REQUIRE(calculate(values.data()) == ZE_RESULT_SUCCESS);
  CHECK(std::vector{sets, counts[0], counts[1]} == std::vector{2U, 2 * columns, 2 * columns});

  state().cards[0].tiles[1].script = {.dropReports = 1};
  waitUntil(
      [&] { return ZE_TRY(zetMetricStreamerReadData, client.streamer, 1, &(size = data.size()), data.data()) != 0; });
  CHECK(calculate(values.data()) == ZE_RESULT_ERROR_INVALID_SIZE);
  CHECK_VIOLATION("header entry is not valid");
}

CLIENT_TEST("EU stall rows are by address and it streams beside the other counters", kMetrics, kMax) {
  Client counters, stalls;
  stalls.group = ze::findGroup(stalls.device.handle, "EuStallSampling", ze::Sampling::time);
  counters.activate({counters.group.handle, stalls.group.handle});
  CHECK(counters.tryOpen(counters.group.handle) == "ZE_RESULT_SUCCESS");
  CHECK(stalls.tryOpen(stalls.group.handle) == "ZE_RESULT_SUCCESS");
  const Bytes data = stalls.read(64 * 200);
  const auto addresses = stalls.column(data, "IP");
  CHECK(addresses.size() <= 48);
  CHECK(std::ranges::adjacent_find(addresses, std::greater_equal()) == addresses.end());
  uint32_t count = 0;
  CHECK_RESULT(ERROR_UNSUPPORTED_FEATURE, zetMetricGroupCalculateMetricValues, stalls.group.handle,
               ZET_METRIC_GROUP_CALCULATION_TYPE_MAX_METRIC_VALUES, data.size(), data.data(), &count, nullptr);
}

CLIENT_TEST("concurrent sets never pair two groups of ordinary counters", kMetrics, kMax) {
  using newer::zetDeviceGetConcurrentMetricGroupsExp;
  if (!loaderIsNewer()) return;
  const Client client;
  std::vector groups{client.group.handle, client.find("MertBasic"), client.find("EuStallSampling")};
  const std::vector expected{groups[0], groups[2], groups[1]};
  std::vector<uint32_t> sizes(2);
  uint32_t sets = 3;
  for (const auto result : {ZE_RESULT_ERROR_INVALID_ARGUMENT, ZE_RESULT_SUCCESS, ZE_RESULT_SUCCESS}) {
    CHECK(ZE_TRY(zetDeviceGetConcurrentMetricGroupsExp, client.device.handle, 3, groups.data(), sizes.data(), &sets) ==
          result);
  }
  CHECK(groups == expected);
  CHECK(sizes == std::vector{2U, 1U});
}

CLIENT_TEST("a query is not read before its end nor kept after its pool", kMetrics) {
  Client client;
  auto* const group = client.find("ComputeBasic", ze::Sampling::event);
  client.activate({group});
  launch::QueryPool pool;
  launch::Query query;
  REQUIRE(client.tryPool(group, pool) == ZE_RESULT_SUCCESS);
  CHECK_RESULT(ERROR_INVALID_ARGUMENT, zetMetricQueryCreate, pool.get(), 1, query.out());
  CHECK_RESULT(SUCCESS, zetMetricQueryCreate, pool.get(), 0, query.out());
  Bytes data(512);
  size_t size = data.size();
  CHECK_RESULT(ERROR_UNKNOWN, zetMetricQueryGetData, query.get(), &size, data.data());
  pool.reset();
  CHECK_VIOLATION("zetMetricQueryPoolDestroy: it is destroyed before 1 of its children");
}

}  // namespace
}  // namespace zescope::sim
