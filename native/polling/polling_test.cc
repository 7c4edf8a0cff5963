#include <doctest/doctest.h>

#include <atomic>
#include <future>
#include <thread>

#include "polling/energy.h"
#include "polling/engines.h"
#include "polling/gate.h"
#include "polling/poller.h"

using namespace zescope::polling;
using namespace std::chrono_literals;
using zescope::Json;

namespace {

std::vector<Sensor> sensorReading(std::function<Values()> read) {
  return {{.readers = {{{"temperature"}, std::move(read)}}}};
}

void drainUntil(Poller& poller, const std::string& wanted) {
  while (poller.drain().encoded().find(wanted) == std::string::npos) std::this_thread::sleep_for(5ms);
}

// Feeds a meter joules 200 ms apart. Gives the watts after the first, with "-" for a missing one, and the energy used.
std::string metered(std::vector<double> counts) {
  EnergyMeter meter;
  std::string text;
  double total = 0;
  for (size_t position = 0; position < counts.size(); position++) {
    const auto values = meter.next(static_cast<uint64_t>(counts[position] * 1e6), 200'000 * position);
    if (position > 0) text += values[0].encoded().starts_with('{') ? "- " : values[0].encoded() + " ";
    total = std::atof(values[1].encoded().c_str());
  }
  return text + Json(total - counts[0]).encoded() + " J";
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

TEST_CASE("a counter's return from a step back is no growth") {
  const auto rates = [](std::vector<uint64_t> counts) {
    Rate rate(1);
    std::vector<double> seen;
    for (const auto count : counts) seen.push_back(rate.since(count, seen.size()).value_or(-1));
    return seen;
  };
  CHECK(rates({900, 910, 5, 930, 940}) == std::vector<double>{-1, 10, -1, 10, 10});
  CHECK(rates({900, 910, 5, 15, 940, 950}) == std::vector<double>{-1, 10, -1, 10, -1, 10});
}

TEST_CASE("energy that wraps costs no sample") {
  CHECK(metered({262'100, 262'130, 16, 46}) == "150 150 150 90 J");
}

TEST_CASE("energy that steps back and returns gives no false power, and loses no energy") {
  CHECK(metered({5'000'000, 5'000'030, 200, 5'000'090, 5'000'120}) == "150 - 150 150 120 J");
  CHECK(metered({9000, 9030, 200, 230, 260, 9150, 9180}) == "150 - 150 150 150 150 180 J");
  CHECK(metered({9000, 9030, 0, 0, 0, 9150}) == "150 - - - 150 150 J");
  // By so little that the return is a power that a card could draw, and after the counter has caught up.
  CHECK(metered({9000, 9030, 9010, 9040, 9070, 9150, 9180}) == "150 - 150 150 150 150 180 J");
  CHECK(metered({9000, 9030, 150'000, 9090}) == "150 - 150 90 J");
}

TEST_CASE("energy that starts again costs one sample") {
  CHECK(metered({9000, 9030, 1, 31, 91}) == "150 - 150 300 120 J");
}

TEST_CASE("engine groups are read once in a round, and count each engine once") {
  int reads = 0;
  using enum EngineClass;
  auto sensors = engineGroups({{compute, 1}, {codec, 2}, {enhancement, 1}}, [&] {
    reads++;
    return BusyEngines{{compute, 1.02}, {codec, 0.5}};
  });
  for (int round = 1; round <= 2; round++) {
    std::string text;
    for (auto& sensor : sensors) text += sensor.name + " " + sensor.readers[0].read()[0].encoded().substr(0, 4) + ", ";
    CHECK(text == "All engines 37.5, Busiest engines 100, Compute engines 100, Media engines 16.6, ");
    CHECK(reads == round);
  }
}

TEST_CASE("a failing reader is called less and less often, until it works") {
  BackOff backOff;
  for (const auto expected : {0, 0, 0, 500, 1000, 2000, 4000, 8000, 8000}) CHECK(backOff.failed().count() == expected);
  backOff.succeeded();
  CHECK(backOff.failed().count() == 0);
}

TEST_CASE("a reader's error becomes the reason for its fields") {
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
