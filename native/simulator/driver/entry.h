#pragma once

// How a function of this driver becomes a slot in one of the loader's tables.

#include <level_zero/ze_api.h>

#include <exception>
#include <map>
#include <string>
#include <type_traits>

#include "simulator/device/machine.h"

namespace zescope::sim {

// Thrown to end a call with a result.
struct Failure {
  ze_result_t result;
};

inline void failIf(bool condition, ze_result_t result) {
  if (condition) throw Failure{result};
}

// Notes that the client broke a rule in the current call.
void violation(std::string_view what);

// The same, failing the call too.
[[noreturn]] void reject(std::string_view what, ze_result_t result = ZE_RESULT_ERROR_INVALID_ARGUMENT);

// Notes a wrong stype, which Intel's driver accepts and its own tools rely on, and gives the structure.
template <typename Structure>
Structure& typed(Structure* structure, uint32_t stype) {
  if (!structure) reject("a structure is null", ZE_RESULT_ERROR_INVALID_NULL_POINTER);
  const auto found = static_cast<uint32_t>(structure->stype);
  if (found != stype) violation("stype is " + std::to_string(found) + " and must be " + std::to_string(stype));
  return *structure;
}

// Checks and zeroes a structure that the driver is about to fill.
template <typename Structure>
Structure& blank(Structure* structure, uint32_t stype) {
  typed(structure, stype);
  return *structure = {structure->stype, structure->pNext};
}

// The structure with this stype in a pNext chain, or null.
template <typename Extension>
Extension* chained(const void* next, uint32_t stype) {
  for (auto* link = static_cast<const ze_base_desc_t*>(next); link; link = static_cast<decltype(link)>(link->pNext)) {
    if (static_cast<uint32_t>(link->stype) == stype)
      return reinterpret_cast<Extension*>(const_cast<ze_base_desc_t*>(link));
  }
  return nullptr;
}

// The API's two-call idiom. `fill(item, index)` writes one item.
template <typename Item, typename Fill>
void list(size_t available, uint32_t* count, Item* items, Fill fill) {
  const bool sizing = *count == 0 || !items;
  if (*count == 0 || *count > available) *count = available;
  for (uint32_t index = 0; !sizing && index < *count; index++) fill(items[index], index);
}

// The same idiom for a string, whose size counts its final zero.
void giveText(const std::string& text, size_t* size, char* out);

// What this thread's violations are put down to.
void nameCall(const char* name);

// Counts the call and plays its fault, if it has one.
void enter(Call& call, const void* firstArgument);
ze_result_t reportInternalError(const char* call, const std::exception& error);

template <auto Function>
struct Entry;

template <typename Result, typename First, typename... Rest, Result (*Function)(First, Rest...)>
struct Entry<Function> {
  static inline const char* name;

  static ze_result_t call(First first, Rest... rest) noexcept {
    try {
      static Call& entry = callNamed(name);
      if constexpr (std::is_pointer_v<First>) {
        enter(entry, first);
      } else {
        enter(entry, nullptr);
      }
      if constexpr (std::is_void_v<Result>) {
        Function(first, rest...);
        return ZE_RESULT_SUCCESS;
      } else {
        return Function(first, rest...);
      }
    } catch (const Failure& failure) {
      return failure.result;
    } catch (const std::exception& error) {
      return reportInternalError(name, error);
    }
  }
};

// Whether this driver and the loader that asks both have what came with API 1.`minor`.
bool offers(ze_api_version_t loaderVersion, uint32_t minor);

// Fills a slot that API 1.4 headers lack. An older loader's table is shorter, so ask `offers` first.
template <typename Function>
void setSlot(void* table, int index, Function* function) {
  static_cast<void**>(table)[index] = reinterpret_cast<void*>(function);
}

// What zeDriverGetExtensionFunctionAddress finds. A client calls these directly, past the loader and its layers.
std::map<std::string, void*>& extensionFunctions();

}  // namespace zescope::sim

#define SIM_ENTRY(function) (Entry<function>::name = #function, &Entry<function>::call)

// The body that follows SIM_EXTENSIONS offers functions with SIM_BY_NAME.
#define SIM_EXTENSIONS [[gnu::constructor]] static void offerExtensions()
#define SIM_BY_NAME(function) (extensionFunctions()[#function] = reinterpret_cast<void*>(SIM_ENTRY(function)))

// Exports PREFIXProcAddrTable; the body that follows fills `table`. The assembler name avoids a clash with whatever
// the installed headers declare.
#define SIM_TABLE(prefix, Table)                                                                            \
  static void prefix##Fill(ze_api_version_t version, Table* table);                                         \
  [[gnu::visibility("default")]] ze_result_t prefix(ze_api_version_t, Table*) asm(#prefix "ProcAddrTable"); \
  ze_result_t prefix(ze_api_version_t version, Table* table) {                                              \
    prefix##Fill(version, table);                                                                           \
    return ZE_RESULT_SUCCESS;                                                                               \
  }                                                                                                         \
  static void prefix##Fill([[maybe_unused]] ze_api_version_t version, [[maybe_unused]] Table* table)
