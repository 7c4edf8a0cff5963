#pragma once

#include <array>
#include <atomic>
#include <cstring>
#include <utility>

#include "opencl-layer/driver.h"

namespace zescope::opencl_tracer {

// A function of the driver's, with its name.
template <typename Result, typename... Arguments>
struct Call {
  Result operator()(Arguments... arguments) const { return below.load()(arguments...); }

  std::atomic<Result (*)(Arguments...)> below;
  const char* name;
};

// Gives a function that passes `below` and its own arguments to a `Trace`, which is a lambda that captures nothing.
template <typename Trace, typename Result, typename... Arguments>
auto hooked(const char* name, Result (*below)(Arguments...), Trace) -> decltype(below) {
  // Each platform has its own version of an extension's function, and a function pointer can carry no state.
  constexpr size_t kVersions = 6;
  static Call<Result, Arguments...> calls[kVersions];
  static constexpr auto kHooks = []<size_t... at>(std::index_sequence<at...>) {
    return std::array<decltype(below), kVersions>{
        [](Arguments... arguments) -> Result { return Trace{}(calls[at], arguments...); }...};
  }
  (std::make_index_sequence<kVersions>());
  for (size_t at = 0; below && at < kVersions; at++) {
    decltype(below) held = nullptr;
    if (!calls[at].below.compare_exchange_strong(held, below) && held != below) continue;
    calls[at].name = name;
    return kHooks[at];
  }
  return below;
}

// Either the loader's table, or one function of an extension that the program has asked for.
struct Hooks {
  cl_icd_dispatch* layer;
  const char* wanted;
  void* function;
};

#define HOOK(name, ...) \
  if (hooks.layer) hooks.layer->name = hooked(#name, driver.name, __VA_ARGS__)

#define HOOK_EXTENSION(name, ...)                            \
  if (hooks.wanted && std::strcmp(hooks.wanted, #name) == 0) \
  hooks.function =                                           \
      reinterpret_cast<void*>(hooked(#name, reinterpret_cast<decltype(&name)>(hooks.function), __VA_ARGS__))

void hookCommands(Hooks& hooks);
void hookMemory(Hooks& hooks);
void hookPrograms(Hooks& hooks);
void hookQueues(Hooks& hooks);

}  // namespace zescope::opencl_tracer
