#include "capture/spool.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "capture/table.h"

namespace zescope::capture::spool {
namespace {

struct Request {
  std::string folder;
  // Lists with commas between. No kernels means all.
  std::string kernels;
  std::string launches;
  uint64_t maxBytes;
};

const Request* request;
auto& counters = Table<std::string, Counter*>::forever();

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool isListed(const std::string& list, const std::string& item) {
  return (',' + list + ',').find(',' + item + ',') != std::string::npos;
}

// A mangled name may be too long for a file's.
std::string idOf(const std::string& kernel) {
  return std::to_string(std::hash<std::string>{}(kernel));
}

int openFile(const std::string& path, int flags) {
  return ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | flags, 0666);
}

int writeAt(int file, std::string_view content, off_t offset) {
  while (!content.empty()) {
    const ssize_t written = pwrite(file, content.data(), content.size(), offset);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return errno;
    content.remove_prefix(written);
    offset += written;
  }
  return 0;
}

Counter* mapCounter(const std::string& kernel) {
  const int file = openFile(request->folder + idOf(kernel) + ".kernel", 0);
  if (file < 0) return nullptr;
  void* mapped = writeAt(file, kernel, sizeof(Counter)) == 0
                     ? mmap(nullptr, sizeof(Counter), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  return mapped == MAP_FAILED ? nullptr : static_cast<Counter*>(mapped);
}

}  // namespace

bool open() {
  const std::string folder = variable("ZESCOPE_CAPTURE_SPOOL");
  if (folder.empty()) return false;
  request = new Request{folder + '/', variable("ZESCOPE_CAPTURE_KERNELS"), variable("ZESCOPE_CAPTURE_LAUNCHES"),
                        std::strtoull(variable("ZESCOPE_CAPTURE_MAX_BYTES").c_str(), nullptr, 10)};
  write("loaded", "");
  return true;
}

bool isWanted(const std::string& kernel, uint64_t launch) {
  return (request->kernels.empty() || isListed(request->kernels, kernel)) &&
         isListed(request->launches, std::to_string(launch));
}

uint64_t maxBytes() {
  return request->maxBytes;
}

Counter* launchesOf(const std::string& kernel) {
  Counter* found = nullptr;
  counters.update(kernel, [&](Counter*& counter) { found = counter = counter ? counter : mapCounter(kernel); });
  return found;
}

std::string stemOf(const std::string& kernel, uint64_t launch) {
  return idOf(kernel) + '-' + std::to_string(launch);
}

int write(const std::string& name, std::string_view content) {
  const std::string path = request->folder + name;
  const std::string draft = path + ".part";
  const int file = openFile(draft, O_TRUNC);
  if (file < 0) return errno;
  int error = writeAt(file, content, 0);
  if (close(file) != 0 && !error) error = errno;
  if (!error && std::rename(draft.c_str(), path.c_str()) != 0) error = errno;
  if (error) unlink(draft.c_str());
  return error;
}

}  // namespace zescope::capture::spool
