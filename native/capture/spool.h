// The folder through which the layer answers `zescope capture`. server/kernels/capture/spool.ts describes it.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace zescope::capture::spool {

using Counter = std::atomic<uint64_t>;

// Reads the request from the environment. False if there is none.
bool open();

bool isWanted(const std::string& kernel, uint64_t launch);
uint64_t maxBytes();

// A kernel's launches so far, in a mapped file: all processes share it, and it outlives a crash. Null on failure.
Counter* launchesOf(const std::string& kernel);

// What the names of a launch's files start with.
std::string stemOf(const std::string& kernel, uint64_t launch);

// The file appears whole or not at all. Gives 0 or an errno.
int write(const std::string& name, std::string_view content);

}  // namespace zescope::capture::spool
