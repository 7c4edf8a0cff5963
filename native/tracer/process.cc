#include "tracer/process.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "trace-log/thread.h"

namespace zescope::tracer {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollPeriod = 20ms;
// While the device waits for a collection.
constexpr auto kUrgentPollPeriod = 20us;
constexpr auto kExitTimeout = 10s;

// Tracers are never destroyed, since the program's threads may still be calling at exit.
std::atomic<Tracer*> current = nullptr;
std::atomic<bool> polling = false;
std::atomic<bool> forked = false;

void* poll(void* own) {
  auto& tracer = *static_cast<Tracer*>(own);
  insideTracer = true;
  for (std::unique_lock lock(tracer.mutex); current == &tracer;) {
    if (!tracer.poll())
      tracer.collector.needed.wait_for(lock, tracer.collector.holdsDeviceBack() ? kUrgentPollPeriod : kPollPeriod);
  }
  return nullptr;
}

// The program's destructors may yet wait for executions that cannot start until earlier ones have been read.
void collectQueuedExecutions(Collector& collector, std::unique_lock<std::mutex>& lock) {
  auto deadline = std::chrono::steady_clock::now() + kExitTimeout;
  while (collector.holdsDeviceBack() && std::chrono::steady_clock::now() < deadline) {
    const size_t before = collector.launchesRead();
    collector.needed.wait_for(lock, kUrgentPollPeriod);
    collector.collect();
    if (collector.launchesRead() > before) deadline = std::chrono::steady_clock::now() + kExitTimeout;
  }
}

void finish() {
  Tracer* tracer = current.exchange(nullptr);
  if (!tracer) return;
  // A signal handler may call exit while its own thread has the lock.
  for (int attempt = 0; attempt < 50; attempt++) {
    if (std::unique_lock lock(tracer->mutex, std::try_to_lock); lock) {
      collectQueuedExecutions(tracer->collector, lock);
      return tracer->finish();
    }
    std::this_thread::sleep_for(kPollPeriod);
  }
}

// The child must not write to its parent's log. Most children only exec, so its own is made when it is needed.
void leaveParent() {
  if (current.exchange(nullptr)) forked = true;
  polling = false;
}

Tracer* newTracer() {
  return new Tracer(std::getenv("ZESCOPE_TRACE_FOLDER") ?: "");
}

}  // namespace

void startTracing() {
  current = newTracer();
  pthread_atfork(nullptr, nullptr, leaveParent);
}

void startPolling() {
  if (polling.exchange(true)) return;
  std::atexit(finish);
  startThread("zescope-tracer", poll, current);
}

Tracer* currentTracer() {
  if (insideTracer) return nullptr;
  if (forked && forked.exchange(false)) {
    try {
      current = newTracer();
    } catch (const std::exception&) {
      // zescope has gone, and the child goes on untraced.
      return nullptr;
    }
  }
  return current;
}

}  // namespace zescope::tracer
