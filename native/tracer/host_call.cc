#include "tracer/host_call.h"

#include "common/raw_clock.h"

namespace zescope::tracer {
namespace {

// A thread whose polls follow each other this closely is doing nothing but wait.
constexpr uint64_t kSpinNs = 50'000;

// The polls in a row that have found their work unfinished.
thread_local struct {
  uint64_t startNs, endNs;
} spin;

}  // namespace

void logHostCall(Log& log, uint32_t name, bool succeeded) {
  const HostCall& call = hostCall;
  if (call.isLeftOut) return;
  const uint64_t endNs = call.endNs ?: rawClockNs();
  const bool continuesSpin = call.isPoll && call.startNs - spin.endNs < kSpinNs;
  const uint64_t startNs = continuesSpin ? spin.startNs : call.startNs;
  spin = {startNs, call.isPoll && !succeeded ? endNs : 0};
  // Polls would flood the log, so only a spin is kept, as one wait.
  if (call.isPoll && !(succeeded && continuesSpin)) return;
  // An append to a list that runs later launches nothing yet.
  const bool launchedNothing = call.role == Role::kLaunch && !(succeeded && call.correlation);
  log.write(CallRecord{.role = launchedNothing ? Role::kCall : call.role,
                       .name = name,
                       .thread = threadId(),
                       .startNs = startNs,
                       .durationNs = endNs - startNs,
                       .bytes = call.bytes,
                       .correlation = succeeded ? call.correlation : 0});
}

}  // namespace zescope::tracer
