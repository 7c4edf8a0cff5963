#pragma once

#include <level_zero/ze_api.h>

#include "trace-log/log.h"

namespace zescope::tracer {

// The timed call that a thread is in. The tracer's actions add what they learn of it.
struct HostCall {
  Role role = Role::kCall;
  uint64_t startNs = 0;
  // Set by an action that has read the clock, and has next to nothing left to do.
  uint64_t endNs = 0;
  uint32_t correlation = 0;
  uint64_t bytes = 0;
  // The kernel that it launches.
  ze_kernel_handle_t kernel = nullptr;
  // It asks whether work has ended, and does not wait.
  bool isPoll = false;
  bool isLeftOut = false;
};

inline constinit thread_local HostCall hostCall;

// Logs the thread's call, which has just ended.
void logHostCall(Log& log, uint32_t name, bool succeeded);

}  // namespace zescope::tracer
