#pragma once

// What a traced process tells zescope: a ring of records in a mapped file, which server/tracing/log-reader.ts reads.
// A record outlives a crash as soon as it is written, and a reader that is slow or gone holds nobody up.

#include <array>
#include <cstdint>
#include <set>
#include <span>
#include <string>

namespace zescope::tracer {

enum class RecordType : uint8_t { kKernel, kCopy, kName, kQueue, kMetrics, kNote };

enum class Timing : uint8_t {
  kExact,
  // The duration is the device's, and the start an estimate.
  kUnaligned,
  // The duration may be short by whole turns of the device's counter.
  kMayHaveWrapped,
  kNoTimestamps,
  kPlainEvent,
  kOverwritten,
  kNoEvent,
};

// The values of its query follow it as doubles, tile after tile.
struct LaunchRecord {
  uint32_t size;
  RecordType type;
  Timing timing;
  uint32_t name;
  uint32_t queue;
  uint64_t startNs;
  uint64_t durationNs;
  uint64_t bytes;
  // Zero where only the device knows.
  std::array<uint32_t, 3> groupCount, groupSize;
};
static_assert(sizeof(LaunchRecord) == 64);

// Not thread-safe.
class Log {
 public:
  explicit Log(const std::string& folder);

  // Gives a text the number by which later records refer to it.
  uint32_t define(RecordType type, std::string_view text);
  // Something that the user should know. Each text is written once.
  void note(const std::string& text);
  // The reader takes launches that are counted here and never written as unfinished.
  void countSubmitted(int64_t launches);
  void write(LaunchRecord launch, std::span<const double> values = {});
  void end();

 private:
  struct Header;

  bool makeRoom(uint64_t size, uint64_t limit);
  void put(const void* head, size_t headSize, const void* tail, size_t tailSize);

  std::string path_;
  Header* header_;
  char* ring_;
  uint64_t allocated_ = 0;
  uint32_t definitions_ = 0;
  std::set<std::string> notes_;
};

}  // namespace zescope::tracer
