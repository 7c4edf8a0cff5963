#pragma once

// Runs the tracer's code around a Level Zero call, whether the program makes it through the loader or through a
// pointer from zeDriverGetExtensionFunctionAddress, which the loader's tracing layer never sees.

#include <algorithm>
#include <atomic>
#include <type_traits>
#include <utility>

#include "common/raw_clock.h"
#include "tracer/process.h"

namespace zescope::tracer {

// The tracing layer passes a pointer to each argument of the call.
using LayerCallback = void(void** arguments, ze_result_t, void*, void**);
// Gives what the program is to call in place of a driver's function.
using Wrap = void*(void* function);

void addHook(const char* call, LayerCallback* prologue, LayerCallback* epilogue, Wrap* wrap);

void hookLaunches();
void hookObjects();
void hookExecutions();
void hookMemory();

template <size_t size>
struct CallName {
  constexpr CallName(const char (&name)[size]) { std::copy_n(name, size, text); }
  char text[size];
};

// A call with a role is also timed, and logged as a host call.
template <CallName name, typename Signature, Role... role>
struct Hook;

// Actions take the tracer and then the call's arguments, which those that run first may change.
template <CallName name, typename... Arguments, Role... role>
struct Hook<name, ze_result_t(Arguments...), role...> {
  // `After` also runs if the call fails, and is told whether it succeeded.
  template <typename Before, typename After>
  static void around(Before, After) {
    using Calls = Halves<Before, After, std::index_sequence_for<Arguments...>>;
    addHook(name.text, Calls::prologue, Calls::epilogue, Calls::wrap);
  }

  template <typename Action>
  static void before(Action action) {
    around(action, nullptr);
  }

  // Only if the call succeeds.
  template <typename Action>
  static void after(Action) {
    around(nullptr, [](Tracer& tracer, bool succeeded, Arguments&... arguments) {
      if (succeeded) Action{}(tracer, arguments...);
    });
  }

  static void alone() { around(nullptr, nullptr); }

 private:
  static constexpr bool kIsTimed = sizeof...(role) > 0;

  static uint32_t nameIn(Log& log) {
    // A forked child has a new log.
    static std::pair<Log*, uint32_t> known;
    if (known.first != &log) known = {&log, log.name(name.text)};
    return known.second;
  }

  template <typename Before, typename After, typename Indices>
  struct Halves;

  template <typename Before, typename After, size_t... index>
  struct Halves<Before, After, std::index_sequence<index...>> {
    static void prologue(void** arguments, ze_result_t, void*, void**) {
      Tracer* tracer = tracerOfCall = currentTracer();
      if (!tracer) return;
      if constexpr (kIsTimed) hostCall = {role..., rawClockNs()};
      if constexpr (!std::is_null_pointer_v<Before>) {
        withTracer(tracer, [&](Tracer& it) { Before{}(it, *static_cast<Arguments*>(arguments[index])...); });
      }
    }

    static void epilogue(void** arguments, ze_result_t result, void*, void**) {
      constexpr bool kHasAction = !std::is_null_pointer_v<After>;
      if constexpr (kHasAction || kIsTimed) {
        withTracer(tracerOfCall, [&](Tracer& it) {
          const bool succeeded = result == ZE_RESULT_SUCCESS;
          if constexpr (kHasAction) After{}(it, succeeded, *static_cast<Arguments*>(arguments[index])...);
          if constexpr (kIsTimed) logHostCall(it.log, nameIn(it.log), succeeded);
        });
      }
    }

    static ze_result_t wrapper(Arguments... arguments) {
      void* pointers[] = {&arguments...};
      prologue(pointers, ZE_RESULT_SUCCESS, nullptr, nullptr);
      const ze_result_t result = reinterpret_cast<decltype(&wrapper)>(wrapped.load())(arguments...);
      epilogue(pointers, result, nullptr, nullptr);
      return result;
    }

    // There is one wrapper, so a second driver's function stays as it is.
    static void* wrap(void* function) {
      if (!wrapped) wrapped = function;
      return wrapped == function ? reinterpret_cast<void*>(wrapper) : function;
    }

    static inline std::atomic<void*> wrapped = nullptr;
    // A call that has begun is seen to its end, even if the process starts to exit.
    static inline thread_local Tracer* tracerOfCall = nullptr;
  };
};

#define HOOK(call) (Hook<#call, decltype(call)>{})
#define TIMED(call, role) (Hook<#call, decltype(call), Role::role>{})

// Finds the events among an append's arguments. A list of them follows its length.
template <typename... Arguments>
Dependencies dependenciesIn(Arguments&... arguments) {
  Dependencies found;
  uint32_t count = 0;
  const auto look = [&]<typename Argument>(Argument& argument) {
    if constexpr (std::is_same_v<Argument, uint32_t>) count = argument;
    if constexpr (std::is_same_v<Argument, EventHandle>) found.signal = &argument;
    if constexpr (std::is_same_v<Argument, EventHandle*>) found.waits = {argument, argument ? count : 0};
  };
  (look(arguments), ...);
  return found;
}

}  // namespace zescope::tracer
