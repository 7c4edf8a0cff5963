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

// What commands set and wait for. A plain event keeps one for life. A counter-based event stands for that of the last
// command that it was given to, so it can be reused at once, and what waited for it before goes on waiting for that.
struct Completion {
  void set(bool value) {
    change([&] { isSet = value; });
  }
  ze_result_t wait(uint64_t timeoutNs) const;
  ze_kernel_timestamp_result_t timestamps() const;

  bool isSet = false;
  bool counted = false;
  bool ofKernel = false;
  // How often its command was submitted, and has ended.
  uint64_t submissions = 0;
  uint64_t completions = 0;
  Span ticks{};
  // The plain event's own, which is set too.
  std::shared_ptr<Completion> plain;
};

struct Graph;

// The kind of list that a command is appended to.
struct Ordering {
  bool inOrder;
  bool immediate;
};

class Event : public Object {
 public:
  // `counterFlags` are 0 for a plain event.
  Event(bool timed, uint32_t counterFlags);

  std::shared_ptr<Completion> current() const;
  // What a command must set, or wait for.
  std::shared_ptr<Completion> toSignal(Ordering list, bool byKernel);
  std::shared_ptr<Completion> toAwait(Ordering list);
  // A plain event's own signal. With `forGood`, no list makes it counter-based again.
  std::shared_ptr<Completion> asPlain(bool forGood);

  const bool timed;
  const uint32_t counterFlags;
  // The graph that was being captured when it was last signalled.
  std::weak_ptr<Graph> graph;

 private:
  const std::shared_ptr<Completion> plain_ = std::make_shared<Completion>();
  std::shared_ptr<Completion> current_ = plain_;
  // Intel's driver makes a plain event counter-based when an in-order immediate list signals it.
  bool convertible_ = !conditions().oldDriver;
};

}  // namespace zescope::sim
