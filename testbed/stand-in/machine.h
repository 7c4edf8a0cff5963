// What the parts of the stand-in share: the clock, the caller's rights, and the values that a test has planted.
#pragma once

#include <dlfcn.h>

#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>

/** The C library's own function, past ours. */
#define REAL(name)                                                                       \
  ([] {                                                                                  \
    static const auto real = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
    return real;                                                                         \
  }())

namespace stand_in {

constexpr uint64_t kTicksPerSecond = 19'200'000;
constexpr uint64_t kMiB = 1 << 20;

/** Never destroyed, since a driver still calls the kernel while its process exits. */
template <typename State>
State& global() {
  static State* const state = new State;
  return *state;
}

inline int fail(int cause) {
  errno = cause;
  return -1;
}

uint64_t nowNs(int clock);
uint64_t ticks();
bool capable(int capability);

/** The number in a file of /sys/devices/stand-in, or 0 without the file. */
double planted(const std::string& name);
bool hasFault(const std::string& name);
/** Since that file was written. */
double secondsSincePlanted(const std::string& name);

std::string readFile(const std::string& path);
std::string linkTarget(const std::string& link);
std::string pathOf(int fd);
bool isGpuNode(const std::string& path);

/** Ends the process: to go on after something that the stand-in does not know would make a test lie. */
[[noreturn]] void unsupported(const char* what, uint64_t value);

}  // namespace stand_in
