#include "trace-log/log.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "common/raw_clock.h"

namespace zescope::tracer {
namespace {

constexpr uint32_t kVersion = 3;
constexpr uint64_t kHeaderBytes = 4096;
constexpr uint64_t kRingBytes = 128 << 20;
// Launches leave this much of the ring free, since a lost name would spoil every later launch.
constexpr uint64_t kKeptForTexts = 8 << 20;
constexpr uint64_t kGrowthBytes = 1 << 20;
constexpr uint64_t kAheadBytes = kGrowthBytes / 4;
constexpr size_t kMaxTextBytes = 16 << 10;
constexpr size_t kMaxNotes = 32, kMaxRemembered = 1 << 16;

// Its fields follow it, each ended by a zero byte, and then padding to a multiple of 8 bytes.
struct TextRecord {
  uint32_t size;
  RecordType type;
  uint32_t id;
  uint32_t textBytes;
};

struct MemoryRecord {
  uint32_t size;
  RecordType type;
  uint32_t device;
  uint64_t timeNs, bytes;
};

std::string field(std::string_view text) {
  return std::string(text.substr(0, std::min(text.find('\0'), kMaxTextBytes))) + '\0';
}

thread_local uint32_t ownThread = 0;

}  // namespace

uint32_t threadId() {
  if (!ownThread) {
    [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] { ownThread = 0; });
    ownThread = syscall(SYS_gettid);
  }
  return ownThread;
}

std::vector<std::string> listSetting(const char* variable) {
  std::vector<std::string> lines;
  for (std::string_view rest = std::getenv(variable) ?: ""; !rest.empty();) {
    const std::string& line = lines.emplace_back(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return lines;
}

struct Log::Header {
  // Zero until the rest can be read.
  std::atomic<uint32_t> version;
  uint32_t pid;
  uint64_t ringBytes;
  // Bytes since the start. The reader writes `read`.
  std::atomic<uint64_t> written, read;
  uint64_t submitted, dropped;
  std::atomic<uint64_t> ended;
  uint64_t droppedCalls;
  // The inode of the namespace in which `pid` holds, or zero.
  uint64_t pidNamespace;
};

Log::Log(const std::string& folder, std::string_view source) : folder(folder), path_(folder + "/XXXXXX.log") {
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
  if (struct stat own; stat("/proc/self/ns/pid", &own) == 0) header_->pidNamespace = own.st_ino;
  header_->ringBytes = kRingBytes;
  header_->version = kVersion;

  std::string process = field(source) + field(program_invocation_short_name);
  // The reader finds the process's rank in these.
  for (const std::string& variable : listSetting("ZESCOPE_TRACE_VARIABLES")) {
    if (const char* value = std::getenv(variable.c_str())) process += field(variable) + field(value);
  }
  define(RecordType::kProcess, process);
}

uint32_t Log::name(std::string_view text, const Details& details) {
  std::string fields = field(text);
  for (const auto& [key, value] : details) fields += field(key) + field(value);
  return defineOnce(RecordType::kName, std::move(fields));
}

uint32_t Log::device(std::string_view uuid, int tile, std::string_view name) {
  return defineOnce(RecordType::kDevice, field(uuid) + field(std::to_string(tile)) + field(name));
}

uint32_t Log::queue(uint32_t device, std::string_view engine) {
  return define(RecordType::kQueue, field(std::to_string(device)) + field(engine));
}

void Log::metrics(const std::string& uuid, const std::vector<std::string>& names) {
  std::string fields = field(uuid);
  for (const std::string& name : names) fields += field(name);
  define(RecordType::kMetrics, fields);
}

void Log::note(const std::string& text) {
  if (notes_.size() < kMaxNotes && notes_.insert(text).second) define(RecordType::kNote, field(text));
}

uint32_t Log::define(RecordType type, const std::string& fields) {
  const std::string padded = fields + std::string(-fields.size() % 8, '\0');
  const TextRecord record{static_cast<uint32_t>(sizeof record + padded.size()), type, ++definitions_,
                          static_cast<uint32_t>(fields.size())};
  if (makeRoom(record.size, kRingBytes)) put(&record, sizeof record, padded.data(), padded.size());
  return record.id;
}

uint32_t Log::defineOnce(RecordType type, std::string fields) {
  // A program may give each range a name of its own. One that is forgotten is just defined again.
  if (numbers_.size() >= kMaxRemembered) numbers_.clear();
  const auto [entry, isNew] = numbers_.try_emplace({type, std::move(fields)});
  if (isNew) entry->second = define(type, entry->first.second);
  return entry->second;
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

void Log::write(CallRecord call) {
  call.size = sizeof call;
  call.type = RecordType::kCall;
  if (makeRoom(call.size, kRingBytes - kKeptForTexts)) {
    put(&call, sizeof call);
  } else {
    header_->droppedCalls++;
  }
}

void Log::memoryInUse(uint32_t device, uint64_t bytes) {
  const MemoryRecord record{sizeof record, RecordType::kMemory, device, rawClockNs(), bytes};
  if (makeRoom(record.size, kRingBytes - kKeptForTexts / 2)) put(&record, sizeof record);
}

void Log::end() {
  header_->ended = 1;
}

std::span<char> Log::partAhead() {
  const uint64_t reached = header_->written / kAheadBytes * kAheadBytes;
  const uint64_t start = std::max(faultedIn_, reached + kAheadBytes);
  // A process that writes little is left with a small log.
  if (reached == 0 || start > reached + 2 * kAheadBytes || !allocateUpTo(start + kAheadBytes)) return {};
  faultedIn_ = start + kAheadBytes;
  return {ring_ + start % kRingBytes, kAheadBytes};
}

void Log::faultIn(std::span<char> part) {
  // MADV_POPULATE_WRITE, which older headers lack. Linux before 5.14 refuses it, and the writer then takes the faults.
  constexpr int kPopulateWrite = 23;
  madvise(part.data(), part.size(), kPopulateWrite);
}

bool Log::makeRoom(uint64_t size, uint64_t limit) {
  const uint64_t end = header_->written + size;
  return end - header_->read <= limit && allocateUpTo(end);
}

// Blocks are allocated before they are touched, since on a full disk the touch would be a SIGBUS.
bool Log::allocateUpTo(uint64_t end) {
  if (std::min(end, kRingBytes) <= allocated_) return true;
  const int file = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return false;
  const bool grown = posix_fallocate(file, kHeaderBytes + allocated_, kGrowthBytes) == 0;
  close(file);
  if (grown) allocated_ += kGrowthBytes;
  return grown;
}

void Log::put(const void* head, size_t headSize, const void* tail, size_t tailSize) {
  const uint64_t start = header_->written;
  uint64_t position = start;
  const auto copy = [&](const void* bytes, size_t size) {
    const size_t offset = position % kRingBytes, beforeWrap = std::min(size, kRingBytes - offset);
    std::copy_n(static_cast<const char*>(bytes), beforeWrap, ring_ + offset);
    if (beforeWrap < size) std::copy_n(static_cast<const char*>(bytes) + beforeWrap, size - beforeWrap, ring_);
    position += size;
  };
  copy(head, headSize);
  if (tailSize > 0) copy(tail, tailSize);
  header_->written.store(position, std::memory_order_release);
  // The file keeps a part that is full, so it need not count as the program's memory.
  if (start / kGrowthBytes != position / kGrowthBytes)
    madvise(ring_ + start % kRingBytes / kGrowthBytes * kGrowthBytes, kGrowthBytes, MADV_DONTNEED);
}

}  // namespace zescope::tracer
