#include "simulator/driver/objects.h"

#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <unordered_map>

namespace zescope::sim {
namespace {

constexpr uintptr_t kFirstHandle = 0x5e00'0000'0000;

struct Registry {
  std::mutex mutex;
  std::unordered_map<const void*, std::shared_ptr<Object>> objects;
  uintptr_t next = kFirstHandle;
};

// Never destroyed, since a client's threads may still be calling at exit.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

// The process whose exit is checked for leaks. A forked child is not it.
std::atomic<pid_t> answerable = 0;

void count(Kind kind, int change) {
  if (kind == Kind::kPermanent) return;
  static std::once_flag once;
  std::call_once(once, [] { answerable = getpid(); });
  std::atomic_ref(ownProcess().handles[static_cast<int>(kind)]) += change;
}

std::shared_ptr<Object> find(const void* handle) {
  const std::lock_guard guard(registry().mutex);
  const auto found = registry().objects.find(handle);
  return found == registry().objects.end() ? nullptr : found->second;
}

[[gnu::destructor]] void reportLeaks() {
  if (answerable != getpid()) return;
  for (int kind = 0; kind < kCountedKinds; kind++) {
    const int open = ownProcess().handles[kind];
    if (open == 0) continue;
    const Lock lock;
    copyText(state().violations.add().text, "exit: leaked " + std::to_string(open) + " " + kKindNames[kind]);
  }
}

}  // namespace

void publish(std::shared_ptr<Object> object, std::shared_ptr<Object> parent) {
  count(object->kind, 1);
  if (parent) parent->children++;
  object->parent = std::move(parent);
  const std::lock_guard guard(registry().mutex);
  object->handle = reinterpret_cast<void*>(registry().next += 16);
  const void* handle = object->handle;
  registry().objects.emplace(handle, std::move(object));
}

std::shared_ptr<Object> lookUp(const void* handle) {
  if (!handle) reject("a handle is null", ZE_RESULT_ERROR_INVALID_NULL_HANDLE);
  if (auto object = find(handle)) return object;
  reject("a handle was closed before, or never existed");
}

void retire(Object& object) {
  if (object.children > 0) violation("it is destroyed before " + std::to_string(object.children) + " of its children");
  if (object.parent) object.parent->children--;
  count(object.kind, -1);
  const std::lock_guard guard(registry().mutex);
  registry().objects.erase(object.handle);
}

int cardOf(const void* handle) {
  const auto object = find(handle);
  return object ? object->card : -1;
}

void exitFromDriver() {
  answerable = 0;
  std::exit(1);
}

}  // namespace zescope::sim
