#include "opencl-tracer/tracer.h"

#include <cstdio>

namespace zescope::opencl_tracer {
namespace {

using namespace std::chrono_literals;

constexpr cl_uint kIntel = 0x8086;
// A wait looks past this many unfinished commands of an out-of-order queue, so that it costs the same however many
// wait.
constexpr size_t kLookAhead = 64;
// The thread that is collecting may be in a callback that needs a lock of the program's.
constexpr auto kMaxWait = 200ms;

std::string addressOrNameOf(cl_device_id device) {
  cl_device_pci_bus_info_khr at;
  if (driver.clGetDeviceInfo(device, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof at, &at, nullptr) != CL_SUCCESS)
    return textInfo(driver.clGetDeviceInfo, device, CL_DEVICE_NAME);
  char text[40];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", at.pci_domain, at.pci_bus, at.pci_device, at.pci_function);
  return text;
}

// As zescope lists the device, or else what it can find the device by.
std::string uuidOf(cl_device_id device, bool isIntel) {
  auto bytes = info<std::array<uint8_t, CL_UUID_SIZE_KHR>>(driver.clGetDeviceInfo, device, CL_DEVICE_UUID_KHR);
  if (bytes == decltype(bytes){}) return addressOrNameOf(device);
  if (isIntel) std::ranges::reverse(bytes);
  std::string text;
  for (size_t at = 0; at < bytes.size(); at++) {
    char digits[4];
    std::snprintf(digits, sizeof digits, at >= 4 && at <= 10 && at % 2 == 0 ? "-%02x" : "%02x", bytes[at]);
    text += digits;
  }
  return text;
}

cl_device_id rootOf(cl_device_id device) {
  const auto parent = info<cl_device_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE);
  return parent ? rootOf(parent) : device;
}

uint32_t numberOf(Tracer& tracer, const char* call) {
  uint32_t& number = tracer.callNames[call];
  return number ?: number = tracer.log.name(call);
}

struct Ended {
  Pending command;
  // Unset for a command that failed.
  std::optional<Sighting> times;
};

std::optional<Sighting> timesOf(const Pending& command) {
  Sighting it{command.record.submittedNs, command.callEndNs, rawClockNs()};
  const auto read = [&](cl_profiling_info moment, uint64_t& ns) {
    return driver.clGetEventProfilingInfo(command.event, moment, sizeof ns, &ns, nullptr) == CL_SUCCESS;
  };
  const bool isTimed = read(CL_PROFILING_COMMAND_QUEUED, it.queuedNs) && read(CL_PROFILING_COMMAND_START, it.startNs) &&
                       read(CL_PROFILING_COMMAND_END, it.endNs) && it.startNs > 0 && it.endNs >= it.startNs;
  return isTimed ? std::optional(it) : std::nullopt;
}

// Only the thread that collects takes commands out, so their places hold while the lock is let go.
std::vector<Ended> takeEnded(Tracer& tracer, Queue& queue, size_t lookAhead) {
  std::vector<Ended> ended;
  std::vector<Pending> running;
  std::unique_lock lock(tracer.mutex);
  for (size_t at = 0, count = queue.pending.size(); at < count && running.size() < lookAhead; at++) {
    const Pending command = queue.pending[at];
    lock.unlock();
    if (info<cl_int>(driver.clGetEventInfo, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
      running.push_back(command);
    else
      ended.push_back({command, timesOf(command)});
    lock.lock();
  }
  queue.pending.erase(queue.pending.begin(), queue.pending.begin() + ended.size() + running.size());
  queue.pending.insert(queue.pending.begin(), running.begin(), running.end());
  return ended;
}

void write(Log& log, DeviceClock& clock, const std::vector<Ended>& ended) {
  // The first command's call is often slow, and says little of the clock, so those after it are heard first.
  for (const auto& [command, times] : ended) {
    if (times) clock.learn(*times);
  }
  for (const auto& [command, times] : ended) {
    LaunchRecord record = command.record;
    record.timing = !times ? Timing::kNoTimestamps : clock.isPossible(*times) ? Timing::kExact : Timing::kUnaligned;
    record.startNs = times ? clock.startOf(*times) : record.submittedNs;
    record.durationNs = times ? times->endNs - times->startNs : 0;
    log.write(record);
  }
}

}  // namespace

Device& Tracer::deviceOf(cl_device_id handle) {
  // A sub-device's handle may be used again, and its root's is not.
  handle = rootOf(handle);
  std::unique_lock lock(mutex);
  if (const auto known = devices.find(handle); known != devices.end()) return known->second;
  lock.unlock();
  const bool isCpu = info<cl_device_type>(driver.clGetDeviceInfo, handle, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
  const bool isIntelGpu = !isCpu && info<cl_uint>(driver.clGetDeviceInfo, handle, CL_DEVICE_VENDOR_ID) == kIntel;
  const auto platform = info<cl_platform_id>(driver.clGetDeviceInfo, handle, CL_DEVICE_PLATFORM);
  // PoCL has no other way to an Intel GPU.
  const bool isTracedBelow =
      isIntelGpu && textInfo(driver.clGetPlatformInfo, platform, CL_PLATFORM_VERSION).find("PoCL") != std::string::npos;
  const std::string uuid = isCpu ? "cpu" : uuidOf(handle, isIntelGpu);
  const std::string name = textInfo(driver.clGetDeviceInfo, handle, CL_DEVICE_NAME);
  lock.lock();
  return devices.try_emplace(handle, Device{log.device(uuid, -1, name), isIntelGpu, isCpu, isTracedBelow})
      .first->second;
}

std::shared_ptr<Queue> Tracer::queueOf(cl_command_queue handle) {
  const std::lock_guard lock(mutex);
  const auto found = queues.find(handle);
  return found == queues.end() ? nullptr : found->second;
}

void Tracer::writeCall(const char* name, Role role, uint64_t startNs, uint64_t bytes) {
  CallRecord call{
      .role = role, .thread = threadId(), .startNs = startNs, .durationNs = rawClockNs() - startNs, .bytes = bytes};
  const std::lock_guard lock(mutex);
  call.name = numberOf(*this, name);
  log.write(call);
}

void Tracer::submit(const std::shared_ptr<Queue>& queue, cl_event event, LaunchRecord launch, const char* name,
                    CallRecord call) {
  const std::lock_guard lock(mutex);
  if (auto& free = queue->device->freeLanes; !queue->lane) {
    if (free.empty()) free.push_back(log.queue(queue->device->id, "OpenCL queue " + std::to_string(++lanes)));
    queue->lane = free.back();
    free.pop_back();
  }
  launch.queue = queue->lane;
  launch.submittedNs = call.startNs;
  launch.correlation = call.correlation = log.nextCorrelation();
  call.name = numberOf(*this, name);
  log.write(call);
  log.countSubmitted(1);
  queue->pending.push_back({event, launch, call.startNs + call.durationNs});
  heldEvents.insert(event);
  busyQueues.insert(queue);
}

void Tracer::collect(bool thorough) {
  // A driver may run the program's callbacks inside any call of ours.
  thread_local bool isInside = false;
  if (isInside) return;
  const std::unique_lock turn(collecting, kMaxWait);
  if (!turn || ended) return;
  isInside = true;
  std::unique_lock lock(mutex);
  for (const auto& queue : std::vector(busyQueues.begin(), busyQueues.end())) {
    lock.unlock();
    const auto commands = takeEnded(*this, *queue, queue->inOrder ? 1 : thorough ? SIZE_MAX : kLookAhead);
    lock.lock();
    write(log, queue->device->clock, commands);
    for (const auto& [command, times] : commands) heldEvents.erase(command.event);
    if (queue->pending.empty()) busyQueues.erase(queue);
    lock.unlock();
    for (const auto& [command, times] : commands) driver.clReleaseEvent(command.event);
    lock.lock();
  }
  isInside = false;
}

}  // namespace zescope::opencl_tracer
