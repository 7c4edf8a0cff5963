#pragma once

#include <mutex>

namespace zescope::tracer {

// Lets go of a mutex that this thread holds, until the end of a scope.
class Unlocked {
 public:
  explicit Unlocked(std::mutex& mutex) : mutex_(mutex) { mutex_.unlock(); }
  ~Unlocked() { mutex_.lock(); }

 private:
  std::mutex& mutex_;
};

}  // namespace zescope::tracer
