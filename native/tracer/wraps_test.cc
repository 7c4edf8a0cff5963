#include "tracer/wraps.h"

#include <doctest/doctest.h>

namespace zescope::tracer {
namespace {

// The launch is submitted at 1,000 s. 32 bits at 19.2 MHz wrap every 223.696 s.
std::optional<int64_t> turns(double latestStart, double queueFree = 0, double lastSignal = 0) {
  const auto ns = [](double seconds) { return static_cast<uint64_t>(seconds * 1e9); };
  return turnsMissed(ns(latestStart), ns(223.696), {ns(1000), ns(queueFree), ns(lastSignal)});
}

TEST_CASE("a launch that starts within a turn of its submission has missed none") {
  CHECK(turns(1000.001) == 0);
  CHECK(turns(999.9995) == 0);
  CHECK(turns(1200) == 0);
}

TEST_CASE("a long launch started when it was submitted, or when its queue came free") {
  CHECK(turns(1223.697) == 1);
  CHECK(turns(1000.002 + 3 * 223.696) == 3);
  CHECK(turns(1100.001 + 223.696, 1100, 1100) == 1);
  CHECK(turns(1223.697, 0, 1234.9) == 1);
}

TEST_CASE("a short launch behind a long wait stays short, even if it starts a whole turn after its submission") {
  CHECK(turns(1300.001, 1300, 1300) == 0);
  CHECK(turns(1223.697, 1223.696, 1223.696) == 0);
  CHECK(turns(1223.697, 0, 1223.696) == 0);
}

TEST_CASE("a start that nothing explains is not guessed") {
  CHECK(turns(1300) == std::nullopt);
}

}  // namespace
}  // namespace zescope::tracer
