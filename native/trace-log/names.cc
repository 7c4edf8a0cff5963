#include "trace-log/names.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>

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

const char* kindOf(Memory memory) {
  constexpr const char* kKinds[] = {"pageable", "pinned", "shared", "device"};
  return kKinds[static_cast<int>(memory)];
}

std::string placeOf(Memory memory) {
  return memory <= Memory::kPinned ? "host" : kindOf(memory);
}

}  // namespace

bool Names::isWanted(const char* mangled) const {
  if (filters_.empty()) return true;
  const std::string name = demangle(mangled);
  return std::ranges::any_of(filters_,
                             [&](auto& filter) { return name.find(filter) != name.npos || filter == mangled; });
}

uint32_t Names::ofKernel(const char* mangled, const KernelFacts& facts) {
  if (!isWanted(mangled)) return 0;
  const std::string name = demangle(mangled);
  Details details;
  const auto add = [&](const char* key, std::optional<uint64_t> value) {
    if (value) details.emplace_back(key, std::to_string(*value));
  };
  add("simd", facts.simd);
  add("registers", facts.registers);
  add("spillBytes", facts.spill);
  add("privateBytes", facts.privateMemory);
  add("slmBytes", facts.slm);
  add("address", facts.address);
  if (!facts.binary.empty()) details.emplace_back("binary", facts.binary);
  if (!facts.binary.empty() && name != mangled) details.emplace_back("symbol", mangled);
  return log_.name(name, details);
}

uint32_t Names::ofCopy(Memory source, Memory target) {
  uint32_t& number = copies_[static_cast<int>(source)][static_cast<int>(target)];
  if (number || !filters_.empty()) return number;
  const std::string direction = placeOf(source) + " to " + placeOf(target);
  // The side that is further from the device limits the copy.
  return number =
             log_.name("Copy " + direction, {{"direction", direction}, {"memory", kindOf(std::min(source, target))}});
}

uint32_t Names::ofFill() {
  if (!fill_ && filters_.empty()) fill_ = log_.name("Fill memory", {{"direction", "fill"}});
  return fill_;
}

uint32_t Names::ofOther(std::string_view name) {
  return filters_.empty() ? log_.name(name) : 0;
}

}  // namespace zescope::tracer
