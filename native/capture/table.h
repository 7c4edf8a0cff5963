#pragma once

#include <mutex>
#include <unordered_map>

namespace zescope::capture {

// A map that any thread may use. Its lock is never held during a call to the driver.
template <typename Key, typename Value>
class Table {
 public:
  // Never destroyed, since the driver's threads go on while the process exits.
  static Table& forever() { return *new Table; }

  // The default value if there is none.
  Value get(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(key);
    return found == values_.end() ? Value{} : found->second;
  }

  template <typename Change>
  void update(const Key& key, Change change) {
    const std::lock_guard lock(mutex_);
    change(values_[key]);
  }

  void set(const Key& key, Value value) {
    update(key, [&](Value& held) { held = std::move(value); });
  }

  void erase(const Key& key) {
    const std::lock_guard lock(mutex_);
    values_.erase(key);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Key, Value> values_;
};

}  // namespace zescope::capture
