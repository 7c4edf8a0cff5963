// The library in INTEL_LIBITTNOTIFY64: it logs a program's ITT tasks as ranges, and passes on its pauses.

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "common/raw_clock.h"
#include "itt/interface.h"
#include "trace-log/log.h"

namespace zescope::itt {
namespace {

using tracer::Log;

struct Task {
  const Domain* domain;
  const StringHandle* name;
  uint32_t thread;
  uint64_t startNs;
};

struct Recording {
  // Made with the first range, since many programs load ITT and never mark one.
  std::optional<Log> log;
  bool failed = false;
  std::atomic<bool> hasResumed = false;
  std::map<std::pair<const Domain*, const StringHandle*>, uint32_t> names;
  std::unordered_map<uint32_t, std::vector<Task>> nestedByThread;
  std::map<std::pair<const Domain*, Id>, Task> overlapped;
};

// None is ever destroyed, since the program's threads may still be calling at exit.
std::mutex& mutex = *new std::mutex;
auto& domains = *new std::unordered_map<std::string, Domain>;
auto& strings = *new std::unordered_map<std::string, StringHandle>;
Recording* recording = new Recording;
pthread_key_t threadKey;
const std::string& folder = *new std::string(std::getenv("ZESCOPE_TRACE_FOLDER") ?: "");

void write(const Task& task, uint64_t endNs) {
  if (!task.name || recording->failed) return;
  try {
    Log& log = recording->log ? *recording->log : recording->log.emplace(folder, "ITT");
    uint32_t& name = recording->names[{task.domain, task.name}];
    if (!name)
      name = log.name(task.name->text, {{"domain", task.domain && task.domain->name ? task.domain->name : ""}});
    log.write(tracer::CallRecord{.role = tracer::Role::kRange,
                                 .name = name,
                                 .thread = task.thread,
                                 .startNs = task.startNs,
                                 .durationNs = endNs - task.startNs});
  } catch (const std::exception&) {
    // zescope has gone, and the program goes on untraced.
    recording->failed = true;
  }
}

Domain* createDomain(const char* name) {
  if (!name) return nullptr;
  const std::lock_guard guard(mutex);
  auto& [text, domain] = *domains.try_emplace(name, Domain{.flags = 1}).first;
  domain.name = text.c_str();
  return &domain;
}

StringHandle* createString(const char* name) {
  if (!name) return nullptr;
  const std::lock_guard guard(mutex);
  const auto [entry, isNew] = strings.try_emplace(name);
  if (isNew) entry->second.text = entry->first.c_str();
  return &entry->second;
}

// A thread's open ranges end with it. Otherwise they would name all later idle time, or pass to the next owner of its
// id.
void endThread(void*) {
  const std::lock_guard guard(mutex);
  const auto entry = recording->nestedByThread.extract(tracer::threadId());
  if (!entry) return;
  const uint64_t endNs = rawClockNs();
  for (const Task& task : entry.mapped()) write(task, endNs);
}

void beginTask(const Domain* domain, Id, Id, const StringHandle* name) {
  const std::lock_guard guard(mutex);
  const uint32_t thread = tracer::threadId();
  const auto [entry, isNew] = recording->nestedByThread.try_emplace(thread);
  if (isNew) pthread_setspecific(threadKey, recording);
  entry->second.push_back({domain, name, thread, rawClockNs()});
}

// It is named by a function's address, and so left out, but its end must not end another.
void beginUnnamedTask(const Domain* domain, Id id, Id parent, void*) {
  beginTask(domain, id, parent, nullptr);
}

void endTask(const Domain*) {
  const uint64_t endNs = rawClockNs();
  const std::lock_guard guard(mutex);
  const auto entry = recording->nestedByThread.find(tracer::threadId());
  if (entry == recording->nestedByThread.end() || entry->second.empty()) return;
  write(entry->second.back(), endNs);
  entry->second.pop_back();
}

void beginOverlappedTask(const Domain* domain, Id id, Id, const StringHandle* name) {
  const std::lock_guard guard(mutex);
  recording->overlapped[{domain, id}] = {domain, name, tracer::threadId(), rawClockNs()};
}

void endOverlappedTask(const Domain* domain, Id id) {
  const std::lock_guard guard(mutex);
  if (const auto entry = recording->overlapped.extract({domain, id})) write(entry.mapped(), rawClockNs());
}

// All processes append to one file, which server/tracing/pauses.ts reads.
void request(const char* verb) {
  const int file = open((folder + "/pauses").c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return;
  const std::string line = std::to_string(rawClockNs()) + " " + std::to_string(getpid()) + " " + verb + "\n";
  [[maybe_unused]] const auto written = ::write(file, line.data(), line.size());
  close(file);
}

void pause() {
  request("pause");
}

void resume() {
  recording->hasResumed = true;
  request("resume");
}

// Ranges that are still open end with the process.
void finish() {
  if (recording->hasResumed) request("exit");
  // A signal handler may call exit while its own thread has the lock.
  const std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock) return;
  const uint64_t endNs = rawClockNs();
  for (const auto& [_, nested] : recording->nestedByThread) {
    for (const Task& task : nested) write(task, endNs);
  }
  for (const auto& [_, task] : recording->overlapped) write(task, endNs);
  if (recording->log) recording->log->end();
  recording->failed = true;
}

void followProcess() {
  std::atexit(finish);
  pthread_key_create(&threadKey, endThread);
  // A child must not write to its parent's log, or end its parent's ranges.
  pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); },
                 [] {
                   recording = new Recording;
                   mutex.unlock();
                 });
}

void* ourFunction(std::string_view name) {
  const auto any = [](auto* function) { return reinterpret_cast<void*>(function); };
  const std::pair<std::string_view, void*> ours[] = {
      {"__itt_domain_create", any(createDomain)},
      {"__itt_string_handle_create", any(createString)},
      {"__itt_task_begin", any(beginTask)},
      {"__itt_task_begin_fn", any(beginUnnamedTask)},
      {"__itt_task_end", any(endTask)},
      {"__itt_task_begin_overlapped", any(beginOverlappedTask)},
      {"__itt_task_end_overlapped", any(endOverlappedTask)},
      {"__itt_pause", any(pause)},
      {"__itt_pause_scoped", any(+[](int) { pause(); })},
      {"__itt_detach", any(pause)},
      {"__itt_resume", any(resume)},
      {"__itt_resume_scoped", any(+[](int) { resume(); })},
  };
  for (const auto& [each, function] : ours) {
    if (each == name) return function;
  }
  return nullptr;
}

}  // namespace
}  // namespace zescope::itt

extern "C" [[gnu::visibility("default")]] void __itt_api_init(zescope::itt::Client* client, int) {
  using namespace zescope::itt;
  [[maybe_unused]] static const bool once = (followProcess(), true);
  for (Function* function = client->functions; function->name; function++) {
    void* ours = folder.empty() ? nullptr : ourFunction(function->name);
    *function->pointer = ours ?: function->withoutCollector;
  }
}
