#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "mix/counts.h"
#include "mix/sampler.h"

namespace zescope::mix {

struct Buffer {
  // The kernel works on these very bytes.
  std::span<uint8_t> bytes;
  bool checkRaces;
};

struct BufferIndex {
  size_t index;
};
struct LocalBytes {
  size_t size;
};
using Argument = std::variant<std::vector<uint8_t>, BufferIndex, LocalBytes>;

struct Request {
  std::string source;
  std::string options;
  // As the source's line markers name it.
  std::string mainFile;
  std::string kernel;
  bool optimize;
  unsigned dimensions;
  Triple global;
  Triple local;
  std::vector<Buffer> buffers;
  std::vector<Argument> arguments;
  unsigned width;
  unsigned banks;
  // Work-groups are sampled once about this many instructions have been interpreted.
  double budget;
  // Told the fraction done, from another thread.
  std::function<void(double)> onProgress;
};

struct LineCounts {
  unsigned line;
  Counts counts;
};

struct Outcome {
  // Scaled up to the whole launch.
  std::vector<LineCounts> lines;
  uint64_t groupsExecuted;
  uint64_t groupsRaceChecked;
  // Oclgrind's reports, in its own words.
  std::vector<std::string> reports;
  // Where those reports say that each of the request's buffers starts.
  std::vector<size_t> bufferAddresses;
};

// Compiles a kernel and runs it on Oclgrind in lockstep. Throws a Refusal. One call at a time.
Outcome execute(const Request& request);

}  // namespace zescope::mix
