#include "tracer/process.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace zescope::tracer {
namespace {

constexpr useconds_t kPollUs = 20'000;

// Tracers are never destroyed, since the program's threads may still be calling at exit.
std::atomic<Tracer*> current = nullptr;
std::atomic<bool> polling = false;
std::atomic<bool> forked = false;
// The loader keeps calls from inside a callback untraced, but does not know of our other calls.
thread_local bool collecting = false;

void collect(Tracer& tracer) {
  collecting = true;
  tracer.collect();
  collecting = false;
}

void* poll(void* own) {
  auto& tracer = *static_cast<Tracer*>(own);
  for (;;) {
    usleep(kPollUs);
    const std::lock_guard guard(tracer.mutex);
    if (current != &tracer) return nullptr;
    collect(tracer);
  }
}

void finish() {
  Tracer* tracer = current.exchange(nullptr);
  if (!tracer) return;
  // A signal handler may call exit while its own thread has the lock.
  for (int attempt = 0; attempt < 50; attempt++) {
    if (const std::unique_lock guard(tracer->mutex, std::try_to_lock); guard) {
      collect(*tracer);
      return tracer->log.end();
    }
    usleep(kPollUs);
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
  // The thread inherits this mask, so the program's signals go to the program's threads.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  if (pthread_t thread; pthread_create(&thread, nullptr, poll, current) == 0) {
    pthread_setname_np(thread, "zescope-tracer");
    pthread_detach(thread);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Tracer* currentTracer() {
  if (collecting) return nullptr;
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
