#include "level-zero/sysman/linux/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

namespace zescope::kernel {

OpenFile::OpenFile(const Path& file, int flags) : descriptor(open(file.c_str(), flags | O_CLOEXEC)) {}

OpenFile::~OpenFile() {
  if (descriptor >= 0) close(descriptor);
}

std::optional<std::string> readText(const Path& file) {
  const OpenFile opened(file, O_RDONLY);
  if (opened.descriptor < 0) return std::nullopt;
  std::string text;
  char piece[4096];
  while (const auto size = read(opened.descriptor, piece, sizeof piece)) {
    if (size < 0) return std::nullopt;
    text.append(piece, static_cast<size_t>(size));
  }
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

double readNumber(const Path& file) {
  const auto text = readText(file);
  if (!text) throw std::system_error(errno, std::generic_category(), file.string());
  char* end = nullptr;
  const double number = std::strtod(text->c_str(), &end);
  if (end == text->c_str()) throw std::runtime_error(file.string() + " holds no number");
  return number;
}

std::vector<Path> entriesOf(const Path& folder, std::string_view prefix) {
  std::vector<Path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename().native().starts_with(prefix)) entries.push_back(entry->path());
  }
  std::ranges::sort(entries, {}, [](const Path& entry) { return std::pair(entry.native().size(), entry.native()); });
  return entries;
}

Path linkTarget(const Path& link) {
  std::error_code ignored;
  return std::filesystem::read_symlink(link, ignored);
}

bool isReadable(const Path& file) {
  return OpenFile(file, O_RDONLY).descriptor >= 0;
}

}  // namespace zescope::kernel
