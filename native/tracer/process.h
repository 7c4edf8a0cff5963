#pragma once

// The one tracer of a process, through its threads, forks and exit.

#include "tracer/tracer.h"

namespace zescope::tracer {

// Throws if the log cannot be made.
void startTracing();

// Starts the thread that collects launches which the program does not wait for. Call it once a driver is loaded, so
// that the last collection at exit comes before the driver's own end.
void startPolling();

// Whether this thread is running the tracer's code, whose own Level Zero calls are not traced.
inline thread_local bool insideTracer = false;

// Null where nothing is to be traced: inside the tracer, and once the process is exiting.
Tracer* currentTracer();

// Runs an action on a tracer, under its lock. Nothing that goes wrong in it reaches the program.
template <typename Action>
void withTracer(Tracer* tracer, Action action) noexcept {
  if (!tracer) return;
  const std::lock_guard guard(tracer->mutex);
  insideTracer = true;
  try {
    action(*tracer);
  } catch (const std::exception& error) {
    tracer->log.note(std::string("The tracer may have missed launches: ") + error.what() + ".");
  }
  insideTracer = false;
}

}  // namespace zescope::tracer
