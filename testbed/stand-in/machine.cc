#include "machine.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace stand_in {

namespace {

// Under /sys/devices, a sandboxed process sees it with the rest of the GPU.
std::string plantedPath(const std::string& name) {
  return "/sys/devices/stand-in/" + name;
}

}  // namespace

uint64_t nowNs(int clock) {
  timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000ULL + now.tv_nsec;
}

uint64_t ticks() {
  return static_cast<__uint128_t>(nowNs(CLOCK_MONOTONIC_RAW)) * kTicksPerSecond / 1'000'000'000;
}

bool capable(int capability) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct sets[2]{};
  REAL(syscall)(SYS_capget, &header, sets);
  return sets[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability);
}

double planted(const std::string& name) {
  return atof(readFile(plantedPath(name)).c_str());
}

bool hasFault(const std::string& name) {
  return access(plantedPath(name).c_str(), F_OK) == 0;
}

double secondsSincePlanted(const std::string& name) {
  struct stat file {};
  stat(plantedPath(name).c_str(), &file);
  return (nowNs(CLOCK_REALTIME) - (file.st_mtim.tv_sec * 1'000'000'000ULL + file.st_mtim.tv_nsec)) / 1e9;
}

std::string readFile(const std::string& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return "";
  char text[4096];
  const ssize_t size = REAL(read)(fd, text, sizeof text);
  close(fd);
  return {text, static_cast<size_t>(size > 0 ? size : 0)};
}

std::string linkTarget(const std::string& link) {
  char target[512];
  const ssize_t size = readlink(link.c_str(), target, sizeof target);
  return {target, static_cast<size_t>(size > 0 ? size : 0)};
}

std::string pathOf(int fd) {
  return linkTarget("/proc/self/fd/" + std::to_string(fd));
}

bool isGpuNode(const std::string& path) {
  return path.starts_with("/dev/dri/");
}

void unsupported(const char* what, uint64_t value) {
  fprintf(stderr, "The kernel driver's stand-in does not support %s 0x%" PRIx64 ".\n", what, value);
  abort();
}

}  // namespace stand_in
