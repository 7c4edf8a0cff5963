#include "sandbox/landlock.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>

#include "sandbox/check.h"

namespace zescope::sandbox {
namespace {

// From linux/landlock.h, which the compilers of conda and of older systems lack.
constexpr long kCreateRuleset = 444, kAddRule = 445, kRestrictSelf = 446;
constexpr int kGetVersion = 1, kPathBeneath = 1;
constexpr uint64_t kExecute = 1 << 0, kWriteFile = 1 << 1, kReadFile = 1 << 2, kReadFolder = 1 << 3;
constexpr uint64_t kMakeCharacter = 1 << 6, kMakeSocket = 1 << 9, kMakeBlock = 1 << 11, kTruncate = 1 << 14;
struct [[gnu::packed]] PathBeneath {
  uint64_t rights;
  int32_t file;
};

// Before version 3, any file could be truncated. What later versions add is done with seccomp, so that the sandbox is
// the same on every kernel.
constexpr int kVersion = 3;
constexpr uint64_t kAll = 2 * kTruncate - 1;

constexpr uint64_t kRead = kExecute | kReadFile | kReadFolder;
constexpr uint64_t kWrite = kAll & ~(kMakeCharacter | kMakeBlock | kMakeSocket);
constexpr uint64_t kOfAFile = kExecute | kReadFile | kWriteFile | kTruncate;

void allow(int ruleset, int file, uint64_t rights) {
  struct stat status;
  check(fstat(file, &status), "fstat");
  const PathBeneath rule{S_ISDIR(status.st_mode) ? rights : rights & kOfAFile, file};
  check(syscall(kAddRule, ruleset, kPathBeneath, &rule, 0), "Landlock refused a rule");
}

void allow(int ruleset, const std::vector<std::string>& paths, uint64_t rights) {
  for (const std::string& path : paths) {
    const int file = open(path.c_str(), O_PATH);
    if (file < 0) continue;
    allow(ruleset, file, rights);
    // A rule belongs to an inode, and /proc makes a new one for a name that nothing holds open.
    if (!path.starts_with("/proc/")) close(file);
  }
}

}  // namespace

void restrictFiles(const Paths& paths) {
  const long version = syscall(kCreateRuleset, nullptr, 0, kGetVersion);
  if (version < 0) throw std::runtime_error("this kernel or container does not offer it");
  if (version < kVersion) throw std::runtime_error("this kernel's is older than that of Linux 6.2");

  const int ruleset = check(syscall(kCreateRuleset, &kAll, sizeof kAll, 0), "making a ruleset");
  allow(ruleset, paths.readable, kRead);
  allow(ruleset, paths.writable, kWrite);
  check(syscall(kRestrictSelf, ruleset, 0), "enforcing the ruleset");
  close(ruleset);
}

}  // namespace zescope::sandbox
