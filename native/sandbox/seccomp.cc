#include "sandbox/seccomp.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sandbox/check.h"

namespace zescope::sandbox {
namespace {

#if defined(__x86_64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
#error The sandbox for systems without bubblewrap knows only x86-64 and AArch64
#endif

// clang-format off
constexpr uint32_t kAllowed[] = {
  // Descriptors.
  SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_preadv2,
  SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2, SYS_eventfd2, SYS_sendfile,
  SYS_copy_file_range, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_fallocate, SYS_fadvise64, SYS_flock,
  SYS_getdents64, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
  // Paths, which Landlock checks, and what stat tells of them.
  SYS_openat, SYS_mkdirat, SYS_mknodat, SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
  SYS_truncate, SYS_readlinkat, SYS_faccessat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs,
  SYS_fstatfs, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask,
  // Sockets that are connected already. NVIDIA's driver also listens on one, where no call can be accepted.
  SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
  SYS_getsockopt, SYS_setsockopt, SYS_bind, SYS_listen,
  // Memory.
  SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_mlock,
  SYS_munlock, SYS_memfd_create, SYS_membarrier, SYS_mbind, SYS_get_mempolicy, SYS_set_mempolicy, SYS_pkey_alloc,
  SYS_pkey_free, SYS_pkey_mprotect,
  // Threads and children.
  SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address, SYS_set_robust_list,
  SYS_rseq, SYS_prctl, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
  SYS_sched_get_priority_min, SYS_sched_get_priority_max, SYS_getpriority, SYS_getcpu,
  // Signals and time.
  SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_rt_sigpending,
  SYS_sigaltstack, SYS_restart_syscall, SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep,
  SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_delete,
  SYS_timerfd_create, SYS_timerfd_settime,
  // Facts.
  SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
  SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getrusage, SYS_getrandom, SYS_uname, SYS_sysinfo,
#ifdef __x86_64__
  // Older forms of the above.
  SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename,
  SYS_link, SYS_symlink, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_fork,
  SYS_vfork, SYS_getpgrp, SYS_time, SYS_alarm, SYS_pause, SYS_arch_prctl,
#endif
};

// Landlock does not check these, and linkers and caches expect them to succeed.
constexpr uint32_t kIgnored[] = {
  SYS_fchmod, SYS_fchmodat, SYS_utimensat,
#ifdef __x86_64__
  SYS_chmod, SYS_utime, SYS_utimes,
#endif
};
// clang-format on

constexpr uint32_t kAllow = SECCOMP_RET_ALLOW;
constexpr uint32_t fail(int error) {
  return SECCOMP_RET_ERRNO | error;
}

// Holds if the low half of an argument, under the mask, has the value.
struct Condition {
  uint32_t argument;
  uint32_t value;
  uint32_t mask = ~0U;
};

// The first rule that matches a call decides it.
class Filter {
 public:
  Filter() {
    load(offsetof(seccomp_data, arch));
    code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, kArchitecture, 1, 0));
    code_.push_back(BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS));
  }

  void add(uint32_t call, uint32_t action, const std::vector<Condition>& conditions = {}) {
    constexpr size_t kConditionLength = 3;
    size_t left = kConditionLength * conditions.size() + 1;
    load(offsetof(seccomp_data, nr));
    skipUnless(call, left);
    for (const auto& [argument, value, mask] : conditions) {
      load(offsetof(seccomp_data, args) + argument * sizeof(uint64_t));
      code_.push_back(BPF_STMT(BPF_ALU | BPF_AND, mask));
      skipUnless(value, left -= kConditionLength);
    }
    code_.push_back(BPF_STMT(BPF_RET, action));
  }

  void install(uint32_t otherwise) {
    code_.push_back(BPF_STMT(BPF_RET, otherwise));
    const sock_fprog program{static_cast<uint16_t>(code_.size()), code_.data()};
    check(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), "installing a seccomp filter");
  }

 private:
  void load(uint32_t offset) { code_.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)); }
  void skipUnless(uint32_t value, size_t count) {
    code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, value, 0, static_cast<uint8_t>(count)));
  }

  std::vector<sock_filter> code_;
};

void addDescriptorRules(Filter& filter) {
  // These families of requests change a file system's attributes, or have a socket signal another process.
  constexpr uint32_t kSockets = 0x89, kBtrfs = 0x94, kF2fs = 0xf5;
  for (const uint32_t family : std::initializer_list<uint32_t>{'f', 'v', 'X', kBtrfs, kF2fs, kSockets})
    filter.add(SYS_ioctl, fail(ENOTTY), {{1, family << 8, 0xff00}});
  filter.add(SYS_ioctl, kAllow);
  for (const uint32_t command : {F_SETOWN, F_SETOWN_EX}) filter.add(SYS_fcntl, fail(EPERM), {{1, command}});
  filter.add(SYS_fcntl, kAllow);

  for (const uint32_t call : {SYS_socket, SYS_socketpair}) {
    // A datagram socket could send to any other without connecting.
    for (const uint32_t type : {SOCK_STREAM, SOCK_SEQPACKET}) filter.add(call, kAllow, {{0, AF_UNIX}, {1, type, 0xf}});
    filter.add(call, fail(EACCES));
  }
  filter.add(SYS_connect, fail(EACCES));
}

void addProcessRules(Filter& filter) {
  // A child stays a descendant of the supervisor, and in its process group, since setsid and setpgid are not listed.
  constexpr uint32_t kEscapes = CLONE_PARENT | CLONE_NEWUSER;
  filter.add(SYS_clone, kAllow, {{0, 0, kEscapes}});
  const auto self = static_cast<uint32_t>(getpid());
  for (const uint32_t call : {SYS_kill, SYS_tgkill, SYS_prlimit64, SYS_sched_setaffinity}) {
    filter.add(call, kAllow, {{0, self}});
    if (call != SYS_kill) filter.add(call, kAllow, {{0, 0}});
    filter.add(call, fail(EPERM));
  }
}

}  // namespace

void restrictSystemCalls() {
  Filter filter;
  addDescriptorRules(filter);
  for (const uint32_t call : kAllowed) filter.add(call, kAllow);
  for (const uint32_t call : kIgnored) filter.add(call, fail(0));
  addProcessRules(filter);
  // Libraries then fall back from newer calls, such as clone3, whose flags a filter cannot read.
  filter.install(fail(ENOSYS));
}

}  // namespace zescope::sandbox
