// The part of the library in LD_PRELOAD that lets a process outlive SIGUSR2.
//
// That signal pauses the trace, and a shell's `kill %1` and MPI's launchers send it to zescope's whole process group.
// It must not end a process that has no use for it. A process runs with an empty handler, since a script cannot trap an
// ignored signal and Node resets one. Across exec it is ignored, since a static program never loads this library.

#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

namespace {

// Gives what it was.
struct sigaction setHandler(sighandler_t handler) {
  struct sigaction action {
  }, before{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  sigaction(SIGUSR2, &action, &before);
  return before;
}

// They are found beforehand, since dlsym is not safe after a fork.
void *nextExecve, *nextExecv, *nextExecvp;

[[gnu::constructor]] void start() {
  nextExecve = dlsym(RTLD_NEXT, "execve");
  nextExecv = dlsym(RTLD_NEXT, "execv");
  nextExecvp = dlsym(RTLD_NEXT, "execvp");
  const auto before = setHandler([](int) {});
  if (before.sa_handler != SIG_DFL && before.sa_handler != SIG_IGN) sigaction(SIGUSR2, &before, nullptr);
}

template <typename... Arguments>
int execIgnoring(void*& next, Arguments... arguments) {
  // Another library's constructor may come first.
  if (!next) start();
  const auto before = setHandler(SIG_IGN);
  const int result = reinterpret_cast<int (*)(Arguments...)>(next)(arguments...);
  sigaction(SIGUSR2, &before, nullptr);
  return result;
}

}  // namespace

extern "C" {

[[gnu::visibility("default")]] int execve(const char* path, char* const* arguments, char* const* variables) noexcept {
  return execIgnoring(nextExecve, path, arguments, variables);
}

[[gnu::visibility("default")]] int execv(const char* path, char* const* arguments) noexcept {
  return execIgnoring(nextExecv, path, arguments);
}

[[gnu::visibility("default")]] int execvp(const char* name, char* const* arguments) noexcept {
  return execIgnoring(nextExecvp, name, arguments);
}
}
