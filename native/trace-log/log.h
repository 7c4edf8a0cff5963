#pragma once

// What a traced process tells zescope: a ring of records in a mapped file, which server/tracing/log-reader.ts reads.
// A record outlives a crash as soon as it is written, and a reader that is slow or gone holds nobody up.
// Times are those of rawClockNs().

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace zescope::tracer {

enum class RecordType : uint8_t { kKernel, kCopy, kName, kQueue, kMetrics, kNote, kCall, kMemory, kDevice, kProcess };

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

// A kernel or a copy. The values of its query follow it as doubles, tile after tile.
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
  // When the host handed it over, and the correlation of the call that did. Zero if unknown.
  uint64_t submittedNs;
  uint32_t correlation;
};
static_assert(sizeof(LaunchRecord) == 80);

// The reader tells steps and operators from other ranges by their names.
enum class Role : uint8_t { kRange, kLaunch, kWait, kCompile, kAllocate, kCall };

// A call or a range on a thread of the host, written when it ends.
struct CallRecord {
  uint32_t size;
  RecordType type;
  Role role;
  uint32_t name;
  uint32_t thread;
  uint64_t startNs;
  uint64_t durationNs;
  // Of an allocation.
  uint64_t bytes;
  // Zero unless it handed work to a device.
  uint32_t correlation;
};
static_assert(sizeof(CallRecord) == 48);

// What the timeline shows beside a name. A value of digits alone is read as a number.
using Details = std::vector<std::pair<std::string, std::string>>;

// The calling thread's id, as `ps` shows it.
uint32_t threadId();

// The lines of an environment variable, which is how zescope passes lists.
std::vector<std::string> listSetting(const char* variable);

// Not thread-safe. A process may have several, and a forked child needs new ones.
class Log {
 public:
  // Throws if it cannot be made. `source` is what is traced, such as "Level Zero".
  Log(const std::string& folder, std::string_view source);

  // Each of these gives the number by which later records refer to it. Equal names and devices get equal numbers.
  uint32_t name(std::string_view text, const Details& details = {});
  // `tile` is -1 for a whole card.
  uint32_t device(std::string_view uuid, int tile, std::string_view name);
  uint32_t queue(uint32_t device, std::string_view engine);
  // The metrics of the values that follow the launches on a card.
  void metrics(const std::string& uuid, const std::vector<std::string>& names);
  // Something that the user should know. Each text is written once.
  void note(const std::string& text);

  uint32_t nextCorrelation() { return ++correlations_ ?: ++correlations_; }
  // The reader takes launches that are counted here and never written as unfinished.
  void countSubmitted(int64_t launches);
  void write(LaunchRecord launch, std::span<const double> values = {});
  void write(CallRecord call);
  // What the process has allocated on a device from now on.
  void memoryInUse(uint32_t device, uint64_t bytes);
  void end();

  // Page faults are a large part of a record's cost, so another thread can take them beforehand. This gives the part
  // of the ring to pass to `faultIn`, which needs no lock. It is empty if there is no need yet.
  std::span<char> partAhead();
  static void faultIn(std::span<char> part);

  const std::string folder;

 private:
  struct Header;

  uint32_t define(RecordType type, const std::string& fields);
  uint32_t defineOnce(RecordType type, std::string fields);
  bool makeRoom(uint64_t size, uint64_t limit);
  bool allocateUpTo(uint64_t end);
  void put(const void* head, size_t headSize, const void* tail = nullptr, size_t tailSize = 0);

  std::string path_;
  Header* header_;
  char* ring_;
  uint64_t allocated_ = 0, faultedIn_ = 0;
  uint32_t definitions_ = 0, correlations_ = 0;
  std::map<std::pair<RecordType, std::string>, uint32_t> numbers_;
  std::set<std::string> notes_;
};

}  // namespace zescope::tracer
