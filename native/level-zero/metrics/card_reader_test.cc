// Through the system's loader to the simulated driver, so that the sanitizers see the real calls.
#include "level-zero/metrics/card_reader.h"

#include <doctest/doctest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <set>

namespace zescope::metrics {
namespace {

namespace fs = std::filesystem;

class SimulatedMachine {
 public:
  SimulatedMachine() {
    setenv("ZE_ENABLE_ALT_DRIVERS", fs::canonical("/proc/self/exe").replace_filename("libze_simulator.so").c_str(), 1);
    setenv("ZESCOPE_SIMULATOR_MODEL", "max", 1);
    setenv("ZESCOPE_SIMULATOR_STATE", state_.c_str(), 1);
    setenv("ZET_ENABLE_METRICS", "1", 1);
  }
  ~SimulatedMachine() { fs::remove(state_); }

 private:
  fs::path state_ = fs::temp_directory_path() / ("zescope-metrics-test-" + std::to_string(getpid()));
};

ze::Card firstCard() {
  static const SimulatedMachine machine;
  return ze::cards().at(0);
}

std::vector<Combine> rulesFor(const ze::Card& card, const std::string& group) {
  const auto count = ze::findGroup(card.tiles.at(0).handle, group, ze::Sampling::time).properties.metricCount;
  return std::vector<Combine>(count, Combine::addCounts);
}

TEST_CASE("the thread reads both groups on both tiles, and totals each") {
  const auto card = firstCard();
  CardReader reader(card);
  for (const auto* group : {"ComputeBasic", "EuStallSampling"}) {
    for (uint32_t tile : {0, 1}) reader.open(tile, group, 100'000, rulesFor(card, group));
  }
  std::set<std::pair<std::optional<uint32_t>, std::string>> heard;
  while (heard.size() < 6) {
    for (const auto& delivery : reader.take()) {
      REQUIRE(delivery.failure == "");
      heard.emplace(delivery.tile, delivery.group);
    }
    usleep(5000);
  }
  CHECK(heard.contains({std::nullopt, "ComputeBasic"}));
}

TEST_CASE("rows that are not taken join those before them") {
  const auto card = firstCard();
  CardReader reader(card);
  reader.open(0, "ComputeBasic", 10'000'000, rulesFor(card, "ComputeBasic"));
  for (int read = 0; read < 4; read++) {
    usleep(25'000);
    reader.flush();
  }
  const auto deliveries = reader.take();
  REQUIRE(deliveries.size() == 1);
  const auto& rows = deliveries[0].reading.rows;
  CHECK(rows.size() >= 6);
  CHECK(lengthOf(rows.columns) == rows.size());
  for (size_t row = 1; row < rows.size(); row++) CHECK(rows.startNs[row] == rows.endNs[row - 1]);
}

TEST_CASE("a backlog is taken in parts, oldest first, with a call for more") {
  const auto card = firstCard();
  std::atomic<int> calls = 0;
  CardReader reader(card, [&] { calls++; });
  for (uint32_t tile : {0, 1}) {
    reader.open(tile, "ComputeBasic", 1'000'000, rulesFor(card, "ComputeBasic"));
    usleep(10'000);
    reader.close(tile, "ComputeBasic");
  }
  const int before = calls;
  const auto first = reader.take(1);
  REQUIRE(first.size() == 1);
  CHECK(first[0].tile == 0);
  CHECK(calls > before);
  CHECK(reader.take().back().tile == 1);
}

// A streamer that leaked would keep its slot, and the next open would fail.
TEST_CASE("a tile's streamer opens and closes 1,000 times") {
  const auto card = firstCard();
  const auto rules = rulesFor(card, "ComputeBasic");
  CardReader reader(card);
  for (int cycle = 0; cycle < 1000; cycle++) {
    REQUIRE(reader.open(0, "ComputeBasic", 1'000'000, rules).periodNs <= 1'000'000);
    reader.close(0, "ComputeBasic");
  }
}

}  // namespace
}  // namespace zescope::metrics
