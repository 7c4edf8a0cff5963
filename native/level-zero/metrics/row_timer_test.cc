#include "level-zero/metrics/row_timer.h"

#include <doctest/doctest.h>

#include <cstdlib>

namespace zescope::metrics {
namespace {

using Times = std::vector<int64_t>;
constexpr int64_t kMs = 1'000'000, kSecond = 1000 * kMs, kWrap = 10 * kSecond, kOpened = 500 * kSecond;

// A stream with a period of 1 ms, opened when the GPU's clock was `gpuNs`.
RowTimer timerAt(int64_t gpuNs) {
  RowTimer timer(kWrap, kMs, kOpened);
  timer.clock().observe(kOpened, gpuNs);
  return timer;
}

TEST_CASE("32 bits at 19.2 MHz wrap after 224 s, and 64 bits never") {
  CHECK(wrapPeriodNs(19'200'000, 32) == 223'696'213'333);
  CHECK(ticksToNs((uint64_t{5} << 32) + 192, 19'200'000, 32) == 10'000);
  CHECK(wrapPeriodNs(19'200'000, 64) > 100LL * 365 * 86'400 * kSecond);
}

TEST_CASE("the clock model follows a drift through wraps and jitter") {
  ClockModel model(kWrap);
  const auto gpuAt = [](int64_t elapsed) { return elapsed + elapsed / 10'000; };
  int64_t elapsed = 0;
  for (int reading = 0; reading < 200; reading++, elapsed += 250 * kMs) {
    model.observe(kOpened + elapsed + (reading % 2 ? 5000 : -5000), gpuAt(elapsed) % kWrap);
  }
  const int64_t gpuNs = model.unwrapBefore(gpuAt(elapsed) % kWrap, kOpened + elapsed);
  CHECK(gpuNs == gpuAt(elapsed));
  CHECK(std::abs(model.toHost(gpuNs) - (kOpened + elapsed)) < 1000);

  SUBCASE("and starts afresh when the GPU's clock jumps") {
    model.observe(kOpened + elapsed, 3 * kSecond);
    CHECK(model.toHost(model.unwrapBefore(3 * kSecond, kOpened + elapsed)) == kOpened + elapsed);
  }
}

TEST_CASE("rows go on through a wrap") {
  const Stamp stamps[] = {{kWrap - kMs, kMs}, {0, kMs}, {kMs, kMs}};
  const auto timed = timerAt(kWrap - 3 * kMs).place(stamps, kOpened + 5 * kMs);
  CHECK(timed.rows.startNs == Times{kOpened + kMs, kOpened + 2 * kMs, kOpened + 3 * kMs});
  CHECK(timed.rows.endNs == Times{kOpened + 2 * kMs, kOpened + 3 * kMs, kOpened + 4 * kMs});
  CHECK(timed.gaps.empty());
}

TEST_CASE("a long row is a gap after an overflow, and lost reports otherwise") {
  auto timer = timerAt(0);
  const Stamp stamps[] = {{2 * kMs, kMs}, {7 * kMs, 5 * kMs}, {8 * kMs, kMs}};
  SUBCASE("overflow") {
    timer.overflowed(kOpened + 9 * kMs);
    const auto timed = timer.place(stamps, kOpened + 9 * kMs);
    CHECK(timed.reports == std::vector<uint32_t>{0, 2});
    REQUIRE(timed.gaps.size() == 1);
    CHECK(Times{timed.gaps[0].startNs, timed.gaps[0].endNs} == Times{kOpened + 2 * kMs, kOpened + 7 * kMs});
    CHECK(timed.gaps[0].lostReports == 5);
  }
  SUBCASE("no warning") {
    const auto timed = timer.place(stamps, kOpened + 9 * kMs);
    CHECK(timed.reports.size() == 3);
    CHECK(timed.mergedReports == 4);
  }
}

TEST_CASE("a silence of whole wraps is a gap of its true length") {
  auto timer = timerAt(0);
  const Stamp before[] = {{2 * kMs, kMs}}, after[] = {{7 * kMs, 5 * kMs}, {8 * kMs, kMs}};
  timer.place(before, kOpened + 3 * kMs);
  const auto timed = timer.place(after, kOpened + 2 * kWrap + 9 * kMs);
  REQUIRE(timed.gaps.size() == 1);
  CHECK(timed.gaps[0].endNs - timed.gaps[0].startNs == 2 * kWrap + 5 * kMs);
  CHECK(timed.rows.endNs == Times{kOpened + 2 * kWrap + 8 * kMs});
}

TEST_CASE("an overflow before the first report is a gap from the start") {
  auto timer = timerAt(0);
  timer.overflowed(kOpened + 101 * kMs);
  const Stamp stamps[] = {{100 * kMs, kMs}};
  const auto timed = timer.place(stamps, kOpened + 101 * kMs);
  REQUIRE(timed.gaps.size() == 1);
  CHECK(timed.gaps[0].endNs == kOpened + 99 * kMs);
}

TEST_CASE("reports on a clock of another origin are placed by their arrival") {
  const Stamp stamps[] = {{4 * kSecond, kMs}, {4 * kSecond + kMs, kMs}};
  auto timer = timerAt(0);
  CHECK(!timer.shifted());
  CHECK(timer.place(stamps, kOpened + 5 * kMs).rows.endNs == Times{kOpened + 4 * kMs, kOpened + 5 * kMs});
  CHECK(timer.shifted());
}

}  // namespace
}  // namespace zescope::metrics
