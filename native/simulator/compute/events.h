#pragma once

#include <functional>

#include "simulator/driver/driver.h"

namespace zescope::sim {

// One mutex and one condition serve every event, fence and queue of the process.
void change(const std::function<void()>& update);
// NOT_READY if the time runs out first. UINT64_MAX waits for ever.
ze_result_t await(uint64_t timeoutNs, const std::function<bool()>& done);

// In ticks that have not been wrapped.
struct Span {
  uint64_t start;
  uint64_t end;
};

struct Signalled : Object {
  using Object::Object;

  void set(bool value) {
    change([&] { isSet = value; });
  }
  ze_result_t wait(uint64_t timeoutNs) const;

  bool isSet = false;
};

struct Event : Signalled {
  explicit Event(bool timed) : Signalled(Kind::kEvent), timed(timed) {}

  void signal(Span span);
  ze_kernel_timestamp_result_t timestamps() const;

  const bool timed;
  Span ticks{};
};

}  // namespace zescope::sim
