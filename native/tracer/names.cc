#include "tracer/names.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>

#include "level-zero/loader.h"

namespace zescope::tracer {
namespace {

std::string demangle(const std::string& name) {
  // SYCL names a kernel by the mangled name of a type.
  constexpr std::string_view kTypeName = "_ZTS";
  // Without the prefix, a kernel called "f" would be read as the type float.
  if (!name.starts_with("_Z")) return name;
  const size_t skipped = name.starts_with(kTypeName) ? kTypeName.size() : 0;
  char* text = abi::__cxa_demangle(name.c_str() + skipped, nullptr, nullptr, nullptr);
  const std::string plain = text ? text : name;
  std::free(text);
  return plain;
}

const char* memoryAt(ze_context_handle_t context, const void* pointer) {
  ze_memory_allocation_properties_t properties{.stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  ZE_TRY(zeMemGetAllocProperties, context, pointer, &properties, nullptr);
  if (properties.type == ZE_MEMORY_TYPE_DEVICE) return "device";
  return properties.type == ZE_MEMORY_TYPE_SHARED ? "shared" : "host";
}

}  // namespace

std::vector<std::string> listSetting(const char* variable) {
  std::vector<std::string> lines;
  for (std::string_view rest = std::getenv(variable) ?: ""; !rest.empty();) {
    const std::string& line = lines.emplace_back(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return lines;
}

uint32_t Names::ofKernel(const char* mangled) {
  const std::string name = demangle(mangled);
  const auto matches = [&](const std::string& filter) { return name.find(filter) != name.npos || filter == mangled; };
  if (!filters_.empty() && std::ranges::none_of(filters_, matches)) return 0;
  return numberOf(name);
}

uint32_t Names::ofOther(std::string_view name) {
  if (!filters_.empty()) return 0;
  return numberOf(name);
}

uint32_t Names::ofCopy(ze_context_handle_t context, const void* source, const void* target) {
  if (!filters_.empty()) return 0;
  return numberOf(std::string("Copy ") + memoryAt(context, source) + " to " + memoryAt(context, target));
}

uint32_t Names::numberOf(std::string_view name) {
  auto known = numbers_.find(name);
  if (known == numbers_.end()) known = numbers_.emplace(name, log_.define(RecordType::kName, name)).first;
  return known->second;
}

}  // namespace zescope::tracer
