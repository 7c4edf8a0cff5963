#include <doctest/doctest.h>

#include <atomic>
#include <future>
#include <thread>

#include "polling/gate.h"
#include "polling/poller.h"

using namespace zescope::polling;
using namespace std::chrono_literals;
using zescope::Json;

namespace {

std::vector<Sensor> sensorReading(std::function<Values()> read) {
  return {{.probes = {{{"temperature"}, std::move(read)}}}};
}

void drainUntil(Poller& poller, const std::string& wanted) {
  while (poller.drain().encoded().find(wanted) == std::string::npos) std::this_thread::sleep_for(5ms);
}

}  // namespace

TEST_CASE("JSON escapes text and has no word for NaN") {
  const auto json = Json::object({{"a", Json::list({1.5, 7, "\"\\\n", 0.0 / 0.0})}, {"b", Json::list({})}});
  CHECK(json.encoded() == R"({"a":[1.5,7,"\u0022\u005c\u000a",null],"b":[]})");
}

TEST_CASE("a rate is exact above 2^53, and drops a step back or a stopped clock") {
  constexpr uint64_t kLarge = 1ULL << 63;
  Rate watts(1);
  CHECK(watts.next(kLarge, 1'000'000).encoded() == missing("pending").encoded());
  CHECK(watts.next(kLarge + 30'100'000, 1'200'000).encoded() == "150.5");
  CHECK(watts.next(kLarge + 40'000'000, 1'200'000).encoded() == missing("backwards").encoded());
  CHECK(watts.next(5, 1'400'000).encoded() == missing("backwards").encoded());
  CHECK(watts.next(2'000'005, 1'600'000).encoded() == "10");
  CHECK(watts.next(2'000'005, 1'800'000).encoded() == "0");
}

TEST_CASE("a failing probe is called less and less often, until it works") {
  BackOff backOff;
  for (const auto expected : {0, 0, 0, 500, 1000, 2000, 4000, 8000, 8000}) CHECK(backOff.failed().count() == expected);
  backOff.succeeded();
  CHECK(backOff.failed().count() == 0);
}

TEST_CASE("a probe's error becomes the reason for its fields") {
  Poller poller(sensorReading([]() -> Values { throw std::runtime_error("no such file"); }), 200ms);
  drainUntil(poller, R"({"temperature":{"missing":"no such file"}})");
  CHECK(poller.stop(1h));
}

TEST_CASE("a sensor that hangs holds up neither another poller nor a stop") {
  std::promise<void> release;
  Poller stuck(sensorReading([released = release.get_future().share()] {
                 released.wait();
                 return Values{1};
               }),
               200ms);
  while (stuck.busyMs() == 0) std::this_thread::sleep_for(1ms);
  Poller healthy(sensorReading([] { return Values{54}; }), 200ms);
  drainUntil(healthy, R"({"temperature":54})");
  CHECK_FALSE(stuck.stop(0ms));
  release.set_value();
  CHECK(stuck.stop(1h));
  CHECK(healthy.stop(1h));
}

TEST_CASE("a gate lets one thread in at a time, even after one has thrown") {
  Gate gate(1h);
  CHECK_THROWS(gate.pass([] { throw std::runtime_error("refused"); }));
  std::atomic<int> inside = 0, overlaps = 0;
  const auto visit = [&] {
    if (++inside > 1) overlaps++;
    std::this_thread::sleep_for(1ms);
    inside--;
  };
  {
    std::vector<std::jthread> threads;
    for (int count = 0; count < 8; count++) threads.emplace_back([&] { gate.pass(visit); });
  }
  CHECK(overlaps == 0);
}

TEST_CASE("a thread that hangs inside a gate does not keep the others out") {
  Gate gate(1ms);
  std::promise<void> entered, freed;
  const std::jthread hanging([&] {
    gate.pass([&] {
      entered.set_value();
      freed.get_future().wait();
    });
  });
  entered.get_future().wait();
  CHECK(gate.pass([] { return true; }));
  freed.set_value();
}
