// The sandbox for systems where bubblewrap cannot start. It takes no privilege and no namespace.
// usage: zescope-sandbox [--read PATH | --write PATH]... -- COMMAND...

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>

#include "sandbox/check.h"
#include "sandbox/landlock.h"
#include "sandbox/seccomp.h"

namespace zescope::sandbox {
namespace {

// Gives the command.
char** parse(char** words, Paths& paths) {
  for (; words[0] && words[1]; words += 2) {
    const std::string_view option = words[0];
    if (option == "--") return words + 1;
    if (option != "--read" && option != "--write") break;
    (option == "--read" ? paths.readable : paths.writable).emplace_back(words[1]);
  }
  throw std::runtime_error("usage: zescope-sandbox [--read PATH | --write PATH]... -- COMMAND...");
}

void runConfined(const Paths& paths, char** command) {
  // This also keeps root from getting its capabilities back at exec.
  check(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "giving up new privileges");
  restrictFiles(paths);
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3};
  __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3]{};
  check(syscall(SYS_capset, &header, none), "dropping capabilities");
  restrictSystemCalls();
  check(execvp(command[0], command), command[0]);
}

// Their orphans come to this process, so it goes on until there are none.
void endDescendants() {
  do {
    std::ifstream children("/proc/thread-self/children");
    for (pid_t child; children >> child;) kill(child, SIGKILL);
  } while (wait(nullptr) > 0);
}

// Stays outside the sandbox, and sees that nothing in it outlives the command or the server. As bubblewrap does, it
// reports a signal as a shell would.
int supervise(const Paths& paths, char** command) {
  if (getsid(0) != getpid()) check(setsid(), "starting a session");
  std::signal(SIGTERM, [](int) { kill(0, SIGKILL); });
  check(prctl(PR_SET_PDEATHSIG, SIGTERM), "watching the parent");
  check(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopting orphans");
  const pid_t child = check(fork(), "fork");
  if (child == 0) runConfined(paths, command);
  int status = 0;
  while (check(wait(&status), "wait") != child) continue;
  endDescendants();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace
}  // namespace zescope::sandbox

int main(int, char** words) try {
  zescope::sandbox::Paths paths;
  char** command = zescope::sandbox::parse(words + 1, paths);
  return zescope::sandbox::supervise(paths, command);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
