#pragma once

#include <optional>
#include <utility>

#include "tracer/newer_api.h"

namespace zescope::tracer {

class Resources;

// One of the tracer's events.
struct LentEvent {
  EventHandle handle;
  Resources& lender;
  // The device may yet write to it, so it is never used again.
  bool abandoned = false;
  // Of a launch on an immediate list: its timestamps once it has been seen to end, and when that was.
  std::optional<ze_kernel_timestamp_result_t> seen;
  uint64_t seenNs = 0;
  uint32_t owners = 0;
};

// Shares an event, which goes back for reuse when its last owner lets go. That must be after the device has done with
// it. Every launch takes one, so unlike a shared_ptr it allocates nothing, and relies on the tracer's lock.
class OwnEvent {
 public:
  OwnEvent(LentEvent* event = nullptr) : event_(event) {
    if (event_) event_->owners++;
  }
  OwnEvent(const OwnEvent& other) : OwnEvent(other.event_) {}
  OwnEvent(OwnEvent&& other) noexcept : event_(std::exchange(other.event_, nullptr)) {}
  OwnEvent& operator=(OwnEvent other) noexcept {
    std::swap(event_, other.event_);
    return *this;
  }
  ~OwnEvent() {
    if (event_ && --event_->owners == 0) giveBack();
  }

  LentEvent* operator->() const { return event_; }
  explicit operator bool() const { return event_; }
  auto operator<=>(const OwnEvent&) const = default;

 private:
  void giveBack();

  LentEvent* event_;
};

}  // namespace zescope::tracer
