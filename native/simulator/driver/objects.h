#pragma once

// Handles are numbers that are never used twice, so a stale or foreign one is always caught.

#include <atomic>
#include <memory>

#include "simulator/driver/entry.h"

namespace zescope::sim {

class Object {
 public:
  explicit Object(Kind kind = Kind::kPermanent, int card = -1) : kind(kind), card(card) {}
  virtual ~Object() = default;

  const Kind kind;
  const int card;
  void* handle = nullptr;
  // What must be destroyed after this.
  std::shared_ptr<Object> parent;
  std::atomic<int> children = 0;
  std::atomic<bool> inCall = false;
};

void publish(std::shared_ptr<Object> object, std::shared_ptr<Object> parent);
std::shared_ptr<Object> lookUp(const void* handle);
void retire(Object& object);

// Negative for anything but the handle of something on a card.
int cardOf(const void* handle);

// Calls exit(1), as Intel's compiler does. What is open then is not the client's leak.
[[noreturn]] void exitFromDriver();

template <typename Type, typename... Arguments>
std::shared_ptr<Type> create(std::shared_ptr<Object> parent, Arguments&&... arguments) {
  std::shared_ptr<Type> object(new Type(std::forward<Arguments>(arguments)...));
  publish(object, std::move(parent));
  return object;
}

template <typename Type>
std::shared_ptr<Type> get(const void* handle) {
  auto object = std::dynamic_pointer_cast<Type>(lookUp(handle));
  if (!object) reject("a handle is of the wrong type");
  return object;
}

template <typename Handle>
void give(Handle* out, const Object& object) {
  *out = static_cast<Handle>(object.handle);
}

// The two-call idiom for a list of objects.
template <typename Objects, typename Handle>
void listHandles(const Objects& objects, uint32_t* count, Handle* handles) {
  list(objects.size(), count, handles, [&](Handle& handle, uint32_t index) { give(&handle, *objects[index]); });
}

// Marks a call that the specification forbids to overlap another on the same object.
class Exclusive {
 public:
  explicit Exclusive(Object& object) : object_(object) {
    if (object.inCall.exchange(true)) reject("it overlaps another thread's call on the same object");
  }
  ~Exclusive() { object_.inCall = false; }

 private:
  Object& object_;
};

template <typename Type>
void destroy(const void* handle) {
  const auto object = get<Type>(handle);
  const Exclusive exclusive(*object);
  retire(*object);
}

}  // namespace zescope::sim
