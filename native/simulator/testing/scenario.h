#pragma once

// These tests are a client of the simulated driver, through the real loader, and do what a good client never would.

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <vector>

#include "level-zero/devices.h"
#include "level-zero/handle.h"
#include "simulator/device/machine.h"

namespace zescope::sim {

// A driver reads its settings once, so each test gets a process and a machine of its own, under each loader. Gives
// true in the parent, whose part is then done. Variables are "NAME=VALUE".
bool ranInChildren(const std::vector<std::string>& variables);

// Whether this process' loader has zeInitDrivers and zesInit.
bool loaderIsNewer();

// The violations since the last call, one a line.
std::string takeViolations();

void waitUntil(const std::function<bool()>& condition);

ze::Context contextOn(const ze::Device& device);

}  // namespace zescope::sim

#define SIM_SCENARIO(function, name, ...)                                       \
  static void function();                                                       \
  TEST_CASE(name) {                                                             \
    if (::zescope::sim::ranInChildren({__VA_ARGS__})) return;                   \
    function();                                                                 \
    CHECK(::zescope::sim::takeViolations().find("stype") == std::string::npos); \
  }                                                                             \
  static void function()

// doctest's filters split at commas, so a name has none.
#define CLIENT_TEST(name, ...) SIM_SCENARIO(DOCTEST_ANONYMOUS(scenario), name, __VA_ARGS__)

#define CHECK_RESULT(expected, ...) CHECK(::zescope::ze::resultName(ZE_TRY(__VA_ARGS__)) == "ZE_RESULT_" #expected)
#define CHECK_VIOLATION(text) CHECK(doctest::String(takeViolations().c_str()) == doctest::Contains(text))
