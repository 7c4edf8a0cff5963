#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace zescope::kernel {

using Path = std::filesystem::path;

// A file of /sys or /proc, without its last newline. Empty if it cannot be read, with the cause in errno.
std::optional<std::string> readText(const Path& file);

// The number that a file begins with, decimal or after 0x. Throws with the file and the cause.
double readNumber(const Path& file);

// The entries whose names begin with `prefix`, in the order of their numbers. Empty if the folder cannot be read.
std::vector<Path> entriesOf(const Path& folder, std::string_view prefix = "");

// Empty unless it is a link.
Path linkTarget(const Path& link);

bool isReadable(const Path& file);

// Closes a file descriptor, which may be -1.
class OpenFile {
 public:
  OpenFile(const Path& file, int flags);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  const int descriptor;
};

}  // namespace zescope::kernel
