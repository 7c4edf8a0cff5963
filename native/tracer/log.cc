#include "tracer/log.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>

namespace zescope::tracer {
namespace {

constexpr uint32_t kVersion = 2;
constexpr uint64_t kHeaderBytes = 4096;
constexpr uint64_t kRingBytes = 128 << 20;
// Launches leave this much of the ring free, since a lost name would spoil every later launch.
constexpr uint64_t kKeptForTexts = 8 << 20;
constexpr uint64_t kGrowthBytes = 1 << 20;
constexpr size_t kMaxTextBytes = 16 << 10;
constexpr size_t kMaxNotes = 32;

struct TextRecord {
  uint32_t size;
  RecordType type;
  uint32_t id;
};

}  // namespace

struct Log::Header {
  // Zero until the rest can be read.
  std::atomic<uint32_t> version;
  uint32_t pid;
  uint64_t ringBytes;
  // Bytes since the start. The reader writes `read`.
  std::atomic<uint64_t> written, read;
  uint64_t submitted, dropped;
  std::atomic<uint64_t> ended;
};

Log::Log(const std::string& folder) : path_(folder + "/XXXXXX.log") {
  const int file = mkostemps(path_.data(), std::strlen(".log"), O_CLOEXEC);
  int error = file < 0 ? errno : posix_fallocate(file, 0, kHeaderBytes);
  void* memory =
      error ? nullptr : mmap(nullptr, kHeaderBytes + kRingBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) error = errno;
  // No descriptor is kept: a program may close them all, and then open its own under the same number.
  if (file >= 0) close(file);
  if (error) throw std::system_error(error, std::generic_category(), "cannot write to " + folder);

  header_ = static_cast<Header*>(memory);
  ring_ = static_cast<char*>(memory) + kHeaderBytes;
  header_->pid = getpid();
  header_->ringBytes = kRingBytes;
  header_->version = kVersion;
}

uint32_t Log::define(RecordType type, std::string_view text) {
  text = text.substr(0, kMaxTextBytes);
  const TextRecord record{static_cast<uint32_t>(sizeof record + text.size()), type, ++definitions_};
  if (makeRoom(record.size, kRingBytes)) put(&record, sizeof record, text.data(), text.size());
  return record.id;
}

void Log::note(const std::string& text) {
  if (notes_.size() < kMaxNotes && notes_.insert(text).second) define(RecordType::kNote, text);
}

void Log::countSubmitted(int64_t launches) {
  header_->submitted += launches;
}

void Log::write(LaunchRecord launch, std::span<const double> values) {
  launch.size = sizeof launch + values.size_bytes();
  if (makeRoom(launch.size, kRingBytes - kKeptForTexts)) {
    put(&launch, sizeof launch, values.data(), values.size_bytes());
  } else {
    header_->dropped++;
  }
}

void Log::end() {
  header_->ended = 1;
}

// Blocks are allocated before they are touched, since on a full disk the touch would be a SIGBUS.
bool Log::makeRoom(uint64_t size, uint64_t limit) {
  const uint64_t end = header_->written + size;
  if (end - header_->read > limit) return false;
  if (std::min(end, kRingBytes) <= allocated_) return true;
  const int file = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return false;
  const bool grown = posix_fallocate(file, kHeaderBytes + allocated_, kGrowthBytes) == 0;
  close(file);
  if (grown) allocated_ += kGrowthBytes;
  return grown;
}

void Log::put(const void* head, size_t headSize, const void* tail, size_t tailSize) {
  uint64_t position = header_->written;
  const auto copy = [&](const void* bytes, size_t size) {
    const size_t offset = position % kRingBytes, beforeWrap = std::min(size, kRingBytes - offset);
    std::copy_n(static_cast<const char*>(bytes), beforeWrap, ring_ + offset);
    std::copy_n(static_cast<const char*>(bytes) + beforeWrap, size - beforeWrap, ring_);
    position += size;
  };
  copy(head, headSize);
  copy(tail, tailSize);
  header_->written.store(position, std::memory_order_release);
}

}  // namespace zescope::tracer
