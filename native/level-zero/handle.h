#pragma once

#include <utility>
#include <vector>

#include "level-zero/loader.h"

namespace zescope::ze {

// Owns one Level Zero object. Declare a parent before its children, so that the children go first.
template <typename Raw, void (*Destroy)(Raw)>
class Handle {
 public:
  Handle() = default;
  Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    if (this != &other) {
      reset();
      raw_ = std::exchange(other.raw_, nullptr);
    }
    return *this;
  }
  ~Handle() { reset(); }

  Raw get() const { return raw_; }
  explicit operator bool() const { return raw_ != nullptr; }

  // Where a create call writes the new handle.
  Raw* out() {
    reset();
    return &raw_;
  }

  void reset() {
    if (raw_) Destroy(std::exchange(raw_, nullptr));
  }

 private:
  Raw raw_ = nullptr;
};

inline void destroyContext(ze_context_handle_t context) {
  ZE_TRY(zeContextDestroy, context);
}
using Context = Handle<ze_context_handle_t, destroyContext>;

// The API's two-call idiom: `get(&count, nullptr)` sizes the list and `get(&count, items)` fills it.
template <typename Item, typename Get>
std::vector<Item> enumerate(Get get, const Item& blank = {}) {
  uint32_t count = 0;
  get(&count, static_cast<Item*>(nullptr));
  std::vector<Item> items(count, blank);
  if (count > 0) get(&count, items.data());
  if (count < items.size()) items.resize(count);
  return items;
}

}  // namespace zescope::ze
