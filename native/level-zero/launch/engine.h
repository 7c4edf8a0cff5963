#pragma once

#include <functional>

#include "level-zero/devices.h"
#include "level-zero/launch/handles.h"

namespace zescope::launch {

struct Limits {
  ze_device_compute_properties_t compute;
  ze_device_image_properties_t images;
  ze_device_module_flags_t modules;
  uint64_t memoryBytes;
  uint32_t eus;
  // Packed, and 0 if the driver does not say.
  uint32_t ipVersion;
};

Limits limitsOf(const ze::Device& device);

// One device's compute engine, which runs one list of commands at a time.
class Engine {
 public:
  explicit Engine(ze::Device device);

  const ze::Device& device() const { return device_; }
  ze_context_handle_t context() const { return context_.get(); }

  // Has `append` fill a list, runs it and waits for its end.
  void run(const std::function<void(ze_command_list_handle_t)>& append);
  void copy(void* target, const void* source, size_t bytes);

 private:
  ze::Device device_;
  ze::Context context_;
  Queue queue_;
  List list_;
};

// An event that the host can see, in a pool of its own.
class HostEvent {
 public:
  HostEvent(const Engine& engine, ze_event_pool_flags_t flags);
  ze_event_handle_t get() const { return event_.get(); }

 private:
  EventPool pool_;
  Event event_;
};

class Buffer {
 public:
  Buffer(const Engine& engine, size_t bytes);
  ~Buffer();
  Buffer(const Buffer&) = delete;

  // Throws unless the whole range is inside.
  uint8_t* at(size_t offset, size_t length) const;

 private:
  ze_context_handle_t context_;
  size_t bytes_;
  void* address_ = nullptr;
};

}  // namespace zescope::launch
