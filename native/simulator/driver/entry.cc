#include "simulator/driver/entry.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "simulator/driver/objects.h"

namespace zescope::sim {
namespace {

thread_local const char* currentCall = "";

// The fault that strikes this call, if any.
Fault takeFault(Fault& fault, const void* firstArgument) {
  const int card = cardOf(firstArgument);
  const Lock lock;
  if (fault.times == 0 || (fault.card >= 0 && fault.card != card) || fault.after-- > 0) return {};
  if (fault.times > 0) fault.times--;
  return fault;
}

[[noreturn]] void crash() {
  const rlimit noCoreFile{};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  signal(SIGSEGV, SIG_DFL);
  raise(SIGSEGV);
  std::abort();
}

}  // namespace

void violation(std::string_view what) {
  const Lock lock;
  copyText(state().violations.add().text, std::string(currentCall).append(": ").append(what));
}

void reject(std::string_view what, ze_result_t result) {
  violation(what);
  throw Failure{result};
}

void giveText(const std::string& text, size_t* size, char* out) {
  if (*size == 0 || *size > text.size()) *size = text.size() + 1;
  if (out) out[text.copy(out, *size - 1)] = '\0';
}

void nameCall(const char* name) {
  currentCall = name;
}

void enter(Call& call, const void* firstArgument) {
  nameCall(call.name);
  std::atomic_ref(call.count)++;
  const std::atomic_ref action(call.fault.action);
  if (action == FaultAction::kNone) return;
  const Fault fault = takeFault(call.fault, firstArgument);
  switch (fault.action) {
    case FaultAction::kNone:
      return;
    case FaultAction::kFail:
      throw Failure{static_cast<ze_result_t>(fault.value)};
    case FaultAction::kDelay:
      usleep(fault.value * 1000);
      return;
    case FaultAction::kHang:
      while (action == FaultAction::kHang) usleep(10'000);
      return;
    case FaultAction::kCrash:
      crash();
    case FaultAction::kExit:
      exitFromDriver();
  }
}

ze_result_t reportInternalError(const char* call, const std::exception& error) {
  std::fprintf(stderr, "Simulated driver, %s: %s\n", call, error.what());
  return ZE_RESULT_ERROR_UNKNOWN;
}

std::map<std::string, void*>& extensionFunctions() {
  static auto* const functions = new std::map<std::string, void*>;
  return *functions;
}

bool offers(ze_api_version_t loaderVersion, uint32_t minor) {
  try {
    return ZE_MINOR_VERSION(static_cast<uint32_t>(loaderVersion)) >= minor && !conditions().oldDriver;
  } catch (const std::exception&) {
    return false;  // zeInit will say what is wrong with the state file
  }
}

}  // namespace zescope::sim
