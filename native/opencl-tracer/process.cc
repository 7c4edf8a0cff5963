// The tracer's life in a process.
#include <pthread.h>

#include <cstdlib>
#include <thread>

#include "opencl-tracer/tracer.h"
#include "trace-log/thread.h"

namespace zescope::opencl_tracer {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollPeriod = 20ms;

// Tracers are never destroyed, since the program's threads may still be calling at exit.
std::atomic<Tracer*> current = nullptr;
std::atomic<bool> started = false;
std::mutex starting;

void* poll(void* own) {
  for (auto& tracer = *static_cast<Tracer*>(own); !tracer.ended; std::this_thread::sleep_for(kPollPeriod))
    tracer.collect(true);
  return nullptr;
}

void finish() {
  Tracer* tracer = current;
  if (!tracer || tracer->ended) return;
  // A signal handler may call exit while its own thread has the lock.
  for (int attempt = 0; !std::unique_lock(tracer->mutex, std::try_to_lock); attempt++) {
    if (attempt == 50) return;
    std::this_thread::sleep_for(kPollPeriod);
  }
  tracer->collect(true);
  // The driver's destructors come next, so no thread of ours may be in it.
  const std::unique_lock collecting(tracer->collecting, 1s);
  tracer->ended = true;
  tracer->log.end();
}

// The child must not write to its parent's log.
void leaveParent() {
  current = nullptr;
  started = false;
  new (&starting) std::mutex;
}

void start() {
  current = new Tracer(std::getenv("ZESCOPE_TRACE_FOLDER") ?: "");
  pthread_atfork(nullptr, nullptr, leaveParent);
  std::atexit(finish);
  zescope::tracer::startThread("zescope-opencl", poll, current);
}

}  // namespace

Tracer* currentTracer() {
  if (started) return current;
  const std::lock_guard lock(starting);
  try {
    if (!started) start();
  } catch (const std::exception&) {
    // zescope has gone.
  }
  started = true;
  return current;
}

}  // namespace zescope::opencl_tracer
