// The C library's calls that reach a GPU's kernel driver. Every process of a test root has this library preloaded.
#include <drm/drm.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>

#include "drivers.h"
#include "files.h"
#include "machine.h"
#include "memory.h"
#include "pmu.h"

#define EXPORT extern "C" __attribute__((visibility("default")))
#define ALSO_WITH_64(name) EXPORT decltype(name) name##64 __attribute__((alias(#name)))

using namespace stand_in;

namespace {

ssize_t copyOut(const std::string& contents, void* to, size_t size, size_t offset = 0) {
  return contents.copy(static_cast<char*>(to), size, std::min(offset, contents.size()));
}

/** A write to sysfs replaces the value, once the kernel has checked it. Returns nothing for another file. */
std::optional<ssize_t> writeAttribute(int fd, const void* data, size_t size) {
  const std::string_view text(static_cast<const char*>(data), size);
  // Values are short numbers, which spares other writes the look-up.
  if (size > 16 || text.find_first_not_of("-0123456789\n") != text.npos) return std::nullopt;
  const std::string path = pathOf(fd);
  if (!path.starts_with("/sys/")) return std::nullopt;
  if (const int error = checkWrite(path, text)) return fail(error);
  const std::string value = std::string(text) + (text.ends_with('\n') ? "" : "\n");
  if (REAL(pwrite)(fd, value.data(), value.size(), 0) < 0 || ftruncate(fd, value.size()) < 0) return -1;
  return size;
}

}  // namespace

EXPORT int ioctl(int fd, unsigned long request, ...) noexcept {
  va_list arguments;
  va_start(arguments, request);
  void* const argument = va_arg(arguments, void*);
  va_end(arguments);
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE) return REAL(ioctl)(fd, request, argument);
  if (hasFault("unplugged")) return fail(ENODEV);
  return (isXe() ? xeIoctl : i915Ioctl)(request, argument);
}

EXPORT void* mmap(void* at, size_t size, int protection, int flags, int fd, off_t offset) noexcept {
  if (fd >= 0 && offset >= static_cast<off_t>(memory::mappingOffset(1)) && isGpuNode(pathOf(fd)))
    return memory::map(at, size, protection, flags, offset);
  return REAL(mmap)(at, size, protection, flags, fd, offset);
}
ALSO_WITH_64(mmap);

EXPORT ssize_t read(int fd, void* to, size_t size) {
  if (const auto counts = pmu::read(fd)) return counts->size() > size ? fail(ENOSPC) : copyOut(*counts, to, size);
  const ssize_t stored = REAL(read)(fd, to, size);
  if (stored <= 0 || !mayBeComputed({static_cast<char*>(to), static_cast<size_t>(stored)})) return stored;
  const auto contents = computedContents(pathOf(fd));
  if (!contents) return stored;
  // The next read must find the end.
  for (char rest[4096]; REAL(read)(fd, rest, sizeof rest) > 0;) continue;
  return copyOut(*contents, to, size);
}

EXPORT ssize_t pread(int fd, void* to, size_t size, off_t offset) {
  const auto contents = computedContents(pathOf(fd));
  return contents ? copyOut(*contents, to, size, offset) : REAL(pread)(fd, to, size, offset);
}
ALSO_WITH_64(pread);

EXPORT ssize_t write(int fd, const void* data, size_t size) {
  const auto written = writeAttribute(fd, data, size);
  return written ? *written : REAL(write)(fd, data, size);
}

EXPORT ssize_t pwrite(int fd, const void* data, size_t size, off_t offset) {
  const auto written = writeAttribute(fd, data, size);
  return written ? *written : REAL(pwrite)(fd, data, size, offset);
}
ALSO_WITH_64(pwrite);

EXPORT long syscall(long number, ...) noexcept {
  va_list arguments;
  va_start(arguments, number);
  long a[6];
  for (long& argument : a) argument = va_arg(arguments, long);
  va_end(arguments);
  const auto* const event = reinterpret_cast<const perf_event_attr*>(a[0]);
  if (number == SYS_perf_event_open && event->type == pmu::kType) return pmu::open(*event, a[2], a[3]);
  return REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
