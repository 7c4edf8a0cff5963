// Gives each kernel, copy, fill and map an event, and says what it is.
#include <tuple>

#include "opencl-tracer/hook.h"
#include "opencl-tracer/tracer.h"

namespace zescope::opencl_tracer {
namespace {

struct Command {
  LaunchRecord record;
  bool blocks;
};

// Each end of a copy is a buffer or an image, or an address.
struct End {
  End(cl_mem) {}
  End(const void* address) : address(address) {}
  const void* address = nullptr;
};

// Describes a command that the driver has accepted, so its arguments are sound.
class Accepted {
 public:
  Accepted(Tracer& tracer, const Queue& queue, const void* mapped) : tracer_(tracer), queue_(queue), mapped_(mapped) {}

  Command kernel(cl_kernel kernel, cl_uint dimensions, const size_t* global, const size_t* local) const {
    LaunchRecord record{.type = RecordType::kKernel, .name = tracer_.nameOf(kernel, queue_)};
    for (cl_uint axis = 0; global && axis < 3; axis++) {
      const size_t items = axis < dimensions ? global[axis] : 1, size = local && axis < dimensions ? local[axis] : 1;
      record.groupCount[axis] = size ? (items + size - 1) / size : 0;
      record.groupSize[axis] = local ? size : 0;
    }
    return {record, false};
  }

  Command copy(End source, End target, size_t bytes, bool blocks = false) const {
    const auto kindOf = [&](End end) { return end.address ? tracer_.memoryAt(end.address) : Memory::kDevice; };
    const std::lock_guard lock(tracer_.mutex);
    return named(tracer_.names.ofCopy(kindOf(source), kindOf(target)), bytes, blocks);
  }

  Command fill(size_t bytes) const {
    const std::lock_guard lock(tracer_.mutex);
    return named(tracer_.names.ofFill(), bytes, false);
  }

  Command other(const char* name, size_t bytes = 0, bool blocks = false) const {
    const std::lock_guard lock(tracer_.mutex);
    return named(tracer_.names.ofOther(name), bytes, blocks);
  }

  // Mapping a buffer is how an OpenCL program gets pinned memory.
  Command map(size_t bytes, bool blocks) const {
    std::unique_lock lock(tracer_.mutex);
    tracer_.regions.try_emplace(static_cast<const char*>(mapped_), Region{bytes, Memory::kPinned});
    lock.unlock();
    return other("Map memory", bytes, blocks);
  }

  Command unmap(const void* address) const {
    std::unique_lock lock(tracer_.mutex);
    if (tracer_.memoryAt(address) == Memory::kPinned) tracer_.regions.erase(static_cast<const char*>(address));
    lock.unlock();
    return other("Unmap memory");
  }

 private:
  static Command named(uint32_t name, size_t bytes, bool blocks) {
    return {{.type = RecordType::kCopy, .name = name, .bytes = bytes}, blocks};
  }

  Tracer& tracer_;
  const Queue& queue_;
  const void* mapped_;
};

template <typename Describe, typename Call, typename... Arguments>
auto enqueue(Call& call, cl_command_queue handle, Arguments... rest) {
  Tracer* tracer = currentTracer();
  const auto queue = tracer ? tracer->queueOf(handle) : nullptr;
  if (!queue || queue->device->isTracedBelow || tracer->ended) return call(handle, rest...);

  std::tuple arguments(handle, rest...);
  cl_event event = nullptr;
  cl_event* const programsEvent = std::exchange(std::get<cl_event*>(arguments), &event);
  CallRecord record{.thread = threadId(), .startNs = rawClockNs()};
  const auto result = std::apply(call, arguments);
  record.durationNs = rawClockNs() - record.startNs;
  if (!event) return result;
  if (programsEvent) driver.clRetainEvent(*programsEvent = event);

  const void* mapped = nullptr;
  if constexpr (std::is_pointer_v<decltype(result)>) mapped = result;
  const Command command = Describe{}(Accepted(*tracer, *queue, mapped), rest...);
  record.role = command.blocks ? Role::kWait : Role::kLaunch;
  if (command.record.name)
    tracer->submit(queue, event, command.record, call.name, record);
  else
    driver.clReleaseEvent(event);
  if (command.blocks) tracer->collect();
  return result;
}

// `Describe` takes an `Accepted`, and the call's arguments after its queue.
template <typename Describe>
constexpr auto command(Describe) {
  return [](auto& call, auto... arguments) { return enqueue<Describe>(call, arguments...); };
}

size_t bytesIn(const size_t* region, cl_mem image = nullptr) {
  return region[0] * region[1] * region[2] *
         (image ? info<size_t>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE) : 1);
}

void hookBuffers(Hooks& hooks) {
  HOOK(clEnqueueReadBuffer, command([](Accepted it, cl_mem from, bool blocks, size_t, size_t bytes, void* to, auto...) {
         return it.copy(from, to, bytes, blocks);
       }));
  HOOK(clEnqueueWriteBuffer, command([](Accepted it, cl_mem to, bool blocks, size_t, size_t bytes, auto from, auto...) {
         return it.copy(from, to, bytes, blocks);
       }));
  HOOK(clEnqueueCopyBuffer, command([](Accepted it, cl_mem from, cl_mem to, size_t, size_t, size_t bytes, auto...) {
         return it.copy(from, to, bytes);
       }));
  HOOK(clEnqueueReadBufferRect,
       command([](Accepted it, cl_mem from, bool blocks, auto, auto, auto region, auto... rest) {
         return it.copy(from, std::get<void*>(std::tuple(rest...)), bytesIn(region), blocks);
       }));
  HOOK(clEnqueueWriteBufferRect,
       command([](Accepted it, cl_mem to, bool blocks, auto, auto, auto region, auto... rest) {
         return it.copy(std::get<const void*>(std::tuple(rest...)), to, bytesIn(region), blocks);
       }));
  HOOK(clEnqueueCopyBufferRect, command([](Accepted it, cl_mem from, cl_mem to, auto, auto, auto region, auto...) {
         return it.copy(from, to, bytesIn(region));
       }));
  HOOK(clEnqueueFillBuffer,
       command([](Accepted it, cl_mem, auto, size_t, size_t, size_t bytes, auto...) { return it.fill(bytes); }));
  HOOK(clEnqueueMapBuffer, command([](Accepted it, cl_mem, bool blocks, auto, size_t, size_t bytes, auto...) {
         return it.map(bytes, blocks);
       }));
  HOOK(clEnqueueUnmapMemObject, command([](Accepted it, cl_mem, void* address, auto...) { return it.unmap(address); }));
  HOOK(clEnqueueMigrateMemObjects, command([](Accepted it, auto...) { return it.other("Migrate memory"); }));
}

void hookImages(Hooks& hooks) {
  HOOK(clEnqueueReadImage, command([](Accepted it, cl_mem from, bool blocks, auto, auto region, size_t, size_t,
                                      void* to, auto...) { return it.copy(from, to, bytesIn(region, from), blocks); }));
  HOOK(clEnqueueWriteImage, command([](Accepted it, cl_mem to, bool blocks, auto, auto region, size_t, size_t,
                                       auto from, auto...) { return it.copy(from, to, bytesIn(region, to), blocks); }));
  HOOK(clEnqueueCopyImage, command([](Accepted it, cl_mem from, cl_mem to, auto, auto, auto region, auto...) {
         return it.copy(from, to, bytesIn(region, from));
       }));
  HOOK(clEnqueueCopyImageToBuffer, command([](Accepted it, cl_mem from, cl_mem to, auto, auto region, auto...) {
         return it.copy(from, to, bytesIn(region, from));
       }));
  HOOK(clEnqueueCopyBufferToImage, command([](Accepted it, cl_mem from, cl_mem to, size_t, auto, auto region, auto...) {
         return it.copy(from, to, bytesIn(region, to));
       }));
  HOOK(clEnqueueFillImage, command([](Accepted it, cl_mem image, auto, auto, auto region, auto...) {
         return it.fill(bytesIn(region, image));
       }));
  HOOK(clEnqueueMapImage, command([](Accepted it, cl_mem image, bool blocks, auto, auto, auto region, auto...) {
         return it.map(bytesIn(region, image), blocks);
       }));
}

// Shared virtual memory, and Intel's unified shared memory.
void hookAddresses(Hooks& hooks) {
  constexpr auto copy = command([](Accepted it, bool blocks, void* to, const void* from, size_t bytes, auto...) {
    return it.copy(from, to, bytes, blocks);
  });
  constexpr auto fill = command([](Accepted it, void*, auto, size_t, size_t bytes, auto...) { return it.fill(bytes); });
  constexpr auto migrate = command([](Accepted it, auto...) { return it.other("Migrate memory"); });
  HOOK(clEnqueueSVMMemcpy, copy);
  HOOK(clEnqueueSVMMemFill, fill);
  HOOK(clEnqueueSVMMigrateMem, migrate);
  HOOK(clEnqueueSVMMap, command([](Accepted it, bool blocks, auto, void*, size_t bytes, auto...) {
         return it.other("Map memory", bytes, blocks);
       }));
  HOOK(clEnqueueSVMUnmap, command([](Accepted it, auto...) { return it.other("Unmap memory"); }));
  HOOK_EXTENSION(clEnqueueMemcpyINTEL, copy);
  HOOK_EXTENSION(clEnqueueMemFillINTEL, fill);
  HOOK_EXTENSION(clEnqueueMigrateMemINTEL, migrate);
  HOOK_EXTENSION(clEnqueueMemsetINTEL,
                 command([](Accepted it, void*, cl_int, size_t bytes, auto...) { return it.fill(bytes); }));
}

}  // namespace

void hookCommands(Hooks& hooks) {
  HOOK(clEnqueueNDRangeKernel,
       command([](Accepted it, cl_kernel kernel, cl_uint dimensions, auto, auto global, auto local, auto...) {
         return it.kernel(kernel, dimensions, global, local);
       }));
  HOOK(clEnqueueTask, command([](Accepted it, cl_kernel kernel, auto...) {
         const size_t one = 1;
         return it.kernel(kernel, 1, &one, &one);
       }));
  hookBuffers(hooks);
  hookImages(hooks);
  hookAddresses(hooks);
}

}  // namespace zescope::opencl_tracer
