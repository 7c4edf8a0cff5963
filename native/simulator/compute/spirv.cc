// Reads kernels' signatures from SPIR-V. The numbers are those of the SPIR-V specification.

#include "simulator/compute/spirv.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <set>

namespace zescope::sim {
namespace {

constexpr uint32_t kMagic = 0x07230203;
constexpr size_t kHeaderWords = 5;

enum Op {
  kEntryPoint = 15,
  kExecutionMode = 16,
  kTypeInt = 21,
  kTypeFloat = 22,
  kTypeVector = 23,
  kTypeImage = 25,
  kTypeSampler = 26,
  kTypeArray = 28,
  kTypeStruct = 30,
  kTypePointer = 32,
  kConstant = 43,
  kFunction = 54,
  kFunctionParameter = 55,
  kFunctionEnd = 56,
  kVariable = 59,
  kDecorate = 71,
  kName = 5,
  kCapability = 17,
  kControlBarrier = 224,
  kGroupAll = 261,
  kGroupSMax = 271
};
enum Mode { kLocalSize = 17, kSubgroupSize = 35 };
enum Storage { kWorkgroup = 4, kPrivate = 7 };
constexpr uint32_t kPackedDecoration = 10;
constexpr uint32_t kSubgroupScope = 3;
constexpr uint32_t kSubgroupDispatchCapability = 58;

struct Type {
  size_t size = sizeof(void*);
  size_t alignment = sizeof(void*);
  bool pointer = false;
  uint32_t storage = 0;
  size_t pointeeSize = 0;
  Parameter::Kind kind = Parameter::Kind::kValue;
};

size_t roundUp(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

std::string textOf(std::span<const uint32_t> words) {
  const auto* text = reinterpret_cast<const char*>(words.data());
  return {text, strnlen(text, words.size_bytes())};
}

class Reader {
 public:
  void read(uint32_t op, std::span<const uint32_t> words) {
    const auto at = [&](size_t index) { return index < words.size() ? words[index] : 0; };
    const auto from = [&](size_t index) { return words.subspan(std::min(index, words.size())); };
    switch (op) {
      case kName:
        names_[at(0)] = textOf(from(1));
        break;
      case kEntryPoint:
        kernels_[at(1)].name = textOf(from(2));
        break;
      case kExecutionMode:
        if (at(1) == kLocalSize) std::ranges::copy(std::array{at(2), at(3), at(4)}, kernels_[at(0)].requiredGroupSize);
        if (at(1) == kSubgroupSize) kernels_[at(0)].requiredWidth = at(2);
        break;
      case kDecorate:
        if (at(1) == kPackedDecoration) packed_.insert(at(0));
        break;
      case kConstant:
        constants_[at(1)] = at(2);
        break;
      case kTypeInt:
      case kTypeFloat:
        types_[at(0)] = aligned(at(1) / 8);
        break;
      case kTypeVector:
        types_[at(0)] = aligned(types_[at(1)].size * std::bit_ceil(at(2)));
        break;
      case kTypeImage:
        types_[at(0)] = {.kind = Parameter::Kind::kImage};
        break;
      case kTypeSampler:
        types_[at(0)] = {.kind = Parameter::Kind::kSampler};
        break;
      case kTypeArray:
        types_[at(0)] = {types_[at(1)].size * constants_[at(2)], types_[at(1)].alignment};
        break;
      case kTypeStruct:
        types_[at(0)] = structOf(from(1), packed_.contains(at(0)));
        break;
      case kTypePointer:
        types_[at(0)] = {.pointer = true, .storage = at(1), .pointeeSize = types_[at(2)].size};
        break;
      case kVariable:
        if (at(2) == kWorkgroup) addLocalArray(names_[at(1)], types_[at(0)].pointeeSize);
        break;
      case kFunction:
        function_ = at(1);
        break;
      case kFunctionParameter:
        if (kernels_.contains(function_)) kernels_[function_].parameters.push_back(parameterOf(types_[at(0)]));
        break;
      case kFunctionEnd:
        finished_ += kernels_.contains(function_);
        break;
    }
  }

  std::vector<KernelInfo> kernels() const {
    std::vector<KernelInfo> all;
    for (const auto& [id, kernel] : kernels_) {
      if (finished_ == kernels_.size()) all.push_back(kernel);
    }
    return all;
  }

 private:
  static Type aligned(size_t size) { return {size, std::max<size_t>(size, 1)}; }

  // A struct that is passed by value is a pointer to a private copy.
  static Parameter parameterOf(const Type& type) {
    if (!type.pointer) return {type.kind, type.size};
    if (type.storage == kPrivate) return {Parameter::Kind::kValue, type.pointeeSize};
    return {type.storage == kWorkgroup ? Parameter::Kind::kLocal : Parameter::Kind::kPointer, type.size};
  }

  Type structOf(std::span<const uint32_t> members, bool packed) {
    Type whole{0, 1};
    for (const uint32_t member : members) {
      const size_t alignment = packed ? 1 : types_[member].alignment;
      whole.size = roundUp(whole.size, alignment) + types_[member].size;
      whole.alignment = std::max(whole.alignment, alignment);
    }
    whole.size = roundUp(whole.size, whole.alignment);
    return whole;
  }

  // Clang names a kernel's __local array "kernel.array".
  void addLocalArray(const std::string& name, size_t bytes) {
    for (auto& [id, kernel] : kernels_) {
      if (name.starts_with(kernel.name + ".")) kernel.localBytes += bytes;
    }
  }

  std::map<uint32_t, KernelInfo> kernels_;
  std::map<uint32_t, Type> types_;
  std::map<uint32_t, uint32_t> constants_;
  std::map<uint32_t, std::string> names_;
  std::set<uint32_t> packed_;
  uint32_t function_ = 0;
  size_t finished_ = 0;
};

std::vector<uint32_t> wordsOf(std::span<const uint8_t> spirv) {
  std::vector<uint32_t> words(spirv.size() / sizeof(uint32_t));
  std::memcpy(words.data(), spirv.data(), words.size() * sizeof(uint32_t));
  return words;
}

// Calls `visit` with each opcode and its operands. False if the module is cut short.
bool forEachInstruction(std::span<const uint32_t> words, auto visit) {
  for (size_t at = kHeaderWords, length; at < words.size(); at += length) {
    length = words[at] >> 16;
    if (length == 0 || at + length > words.size()) return false;
    visit(words[at] & 0xffff, words.subspan(at + 1, length - 1));
  }
  return true;
}

const char* featureOf(uint32_t capability) {
  const auto within = [&](uint32_t first, uint32_t last) { return first <= capability && capability <= last; };
  if (within(61, 68)) return "sub-groups";
  if (within(5568, 5570)) return "Intel's sub-group functions (cl_intel_subgroups)";
  if (within(5612, 5613) || within(6033, 6034)) return "float atomics (cl_ext_float_atomics)";
  return within(6016, 6019) ? "integer dot products (cl_khr_integer_dot_product)" : nullptr;
}

}  // namespace

bool isSpirv(std::span<const uint8_t> bytes) {
  return bytes.size() >= sizeof kMagic && std::memcmp(bytes.data(), &kMagic, sizeof kMagic) == 0;
}

std::vector<KernelInfo> kernelsOf(std::span<const uint8_t> spirv) {
  Reader reader;
  const bool whole = forEachInstruction(wordsOf(spirv), [&](uint32_t op, auto operands) { reader.read(op, operands); });
  return whole ? reader.kernels() : std::vector<KernelInfo>();
}

const char* featureBeyondPocl(std::span<const uint8_t> spirv) {
  const char* feature = nullptr;
  std::set<uint32_t> subGroupScopes;
  forEachInstruction(wordsOf(spirv), [&](uint32_t op, auto operands) {
    const auto at = [&](size_t index) { return index < operands.size() ? operands[index] : 0; };
    if (op == kCapability && !feature) feature = featureOf(at(0));
    if (op == kTypeImage && !feature) feature = "images";
    if (op == kTypeFloat && at(1) == 16 && !feature) feature = "half (cl_khr_fp16)";
    if (op == kConstant && at(2) == kSubgroupScope) subGroupScopes.insert(at(1));
    const uint32_t scope = op == kControlBarrier ? at(0) : kGroupAll <= op && op <= kGroupSMax ? at(2) : 0;
    if (subGroupScopes.contains(scope)) feature = "sub-groups";
  });
  return feature;
}

std::vector<uint32_t> withSubGroupSize(std::span<const uint8_t> spirv, uint32_t width) {
  std::vector<uint32_t> words = wordsOf(spirv);
  std::set<uint32_t> without;
  size_t modesStart = kHeaderWords;
  forEachInstruction(words, [&](uint32_t op, auto operands) {
    if (operands.size() < 2) return;
    if (op == kExecutionMode && operands[1] == kSubgroupSize) without.erase(operands[0]);
    if (op != kEntryPoint) return;
    without.insert(operands[1]);
    modesStart = operands.data() + operands.size() - words.data();
  });
  for (const uint32_t kernel : without)
    words.insert(words.begin() + modesStart, {4 << 16 | kExecutionMode, kernel, kSubgroupSize, width});
  words.insert(words.begin() + kHeaderWords, {2 << 16 | kCapability, kSubgroupDispatchCapability});
  return words;
}

}  // namespace zescope::sim
