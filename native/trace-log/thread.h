#pragma once

#include <pthread.h>

#include <csignal>

namespace zescope::tracer {

// Starts a detached thread in the traced program, or nothing if it cannot.
inline void startThread(const char* name, void* (*work)(void*), void* argument) {
  // The thread inherits this mask, so the program's signals go to the program's threads.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  if (pthread_t thread; pthread_create(&thread, nullptr, work, argument) == 0) {
    pthread_setname_np(thread, name);
    pthread_detach(thread);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace zescope::tracer
