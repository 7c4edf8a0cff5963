#include "trace-log/binaries.h"

#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <fstream>

namespace zescope::tracer {
namespace {

// The type of the section .ze_info, which describes the kernels in YAML.
constexpr uint32_t kZeInfo = 0xff000011;
constexpr std::string_view kSpirvMagic = "\x03\x02\x23\x07";

bool isElf(std::string_view binary) {
  return binary.size() >= sizeof(Elf64_Ehdr) && binary.starts_with(ELFMAG) && binary[EI_CLASS] == ELFCLASS64;
}

template <typename Struct>
Struct readAt(std::string_view binary, uint64_t offset) {
  Struct value{};
  if (offset <= binary.size() - sizeof value) std::memcpy(&value, binary.data() + offset, sizeof value);
  return value;
}

std::string_view zeInfoOf(std::string_view binary) {
  if (!isElf(binary)) return {};
  const auto header = readAt<Elf64_Ehdr>(binary, 0);
  for (size_t index = 0; index < header.e_shnum; index++) {
    const auto section = readAt<Elf64_Shdr>(binary, header.e_shoff + index * header.e_shentsize);
    if (section.sh_type == kZeInfo && section.sh_offset <= binary.size())
      return binary.substr(section.sh_offset, section.sh_size);
  }
  return {};
}

std::string_view trimmed(std::string_view text, const char* around) {
  text.remove_prefix(std::min(text.find_first_not_of(around), text.size()));
  return text.substr(0, text.find_last_not_of(around) + 1);
}

}  // namespace

std::string keepBinary(Log& log, std::string_view binary) {
  if (!isElf(binary) && !binary.starts_with(kSpirvMagic)) return {};
  // With a letter first, so that it is never read as a number.
  char id[18];
  std::snprintf(id, sizeof id, "b%016zx", std::hash<std::string_view>{}(binary));
  const std::string path = log.folder + "/" + id + ".binary", part = path + "." + std::to_string(threadId());
  if (access(path.c_str(), F_OK) == 0) return id;
  std::ofstream file(part, std::ios::binary);
  file.write(binary.data(), binary.size());
  file.close();
  if (file && std::rename(part.c_str(), path.c_str()) == 0) return id;
  std::remove(part.c_str());
  log.note("A kernel’s binary could not be kept: the temporary folder is full.");
  return {};
}

std::unordered_map<std::string, uint64_t> registersIn(std::string_view binary) {
  std::unordered_map<std::string, uint64_t> registers;
  std::string_view kernel;
  for (std::string_view rest = zeInfoOf(binary); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const size_t colon = line.find(':');
    if (colon == line.npos) continue;
    const std::string_view key = trimmed(line.substr(0, colon), " -"), value = trimmed(line.substr(colon + 1), " '\"");
    if (key == "name") kernel = value;
    if (key == "grf_count") std::from_chars(value.begin(), value.end(), registers[std::string(kernel)]);
  }
  return registers;
}

}  // namespace zescope::tracer
