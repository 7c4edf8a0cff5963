// A Level Zero program to trace: `traced-program KERNELS.spv STYLE...` works in each style, then prints its sum.

#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <thread>

#include "itt/testing/range.h"
#include "tracer/testing/newer_styles.h"

namespace zescope::testing {
namespace {

const char* spirvFile;
std::string spirv;

void immediate(Gpu& gpu) {
  const List list = gpu.immediateList();
  for (uint32_t groups = 1; groups <= 4; groups++) {
    for (Kernel kernel : {kIncrement, kScale, kStencil}) gpu.launch(list, kernel, groups);
  }
  gpu.finish(list);
}

void synchronous(Gpu& gpu) {
  gpu.launch(gpu.immediateList(0, ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS), kScale, 5);
}

void copies(Gpu& gpu, uint32_t ordinal) {
  const List list = gpu.immediateList(ordinal);
  const int pattern = 7;
  ZE_CALL(zeCommandListAppendMemoryFill, list, gpu.deviceMemory, &pattern, sizeof pattern, Gpu::kBytes, nullptr, 0,
          nullptr);
  ZE_CALL(zeCommandListAppendBarrier, list, nullptr, 0, nullptr);
  ZE_CALL(zeCommandListAppendMemoryCopy, list, gpu.count + 1, gpu.deviceMemory, 1024, nullptr, 0, nullptr);
  gpu.finish(list);
}

// One event is reset by the host, then by the device, then not at all.
void ownEvents(Gpu& gpu) {
  const List list = gpu.immediateList();
  const Event event = gpu.event(), gate = gpu.event();
  for (int round = 0; round < 3; round++) {
    gpu.launch(list, kIncrement, 2, event);
    ZE_CALL(zeEventHostSynchronize, event, UINT64_MAX);
    ZE_CALL(zeEventHostReset, event);
  }
  for (int round = 0; round < 3; round++) {
    gpu.launch(list, kScale, 3, event, gate);
    ZE_CALL(zeCommandListAppendBarrier, list, nullptr, 0, nullptr);
    ZE_CALL(zeCommandListAppendEventReset, list, event);
  }
  for (int round = 0; round < 3; round++) gpu.launch(list, kStencil, 4, event);
  ZE_CALL(zeEventHostSignal, gate);
  gpu.finish(list);
}

void selfTimed(Gpu& gpu) {
  const Event event = gpu.event(ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
  const List list = gpu.immediateList();
  gpu.launch(list, kIncrement, 6, event);
  gpu.finish(list);
  ze_kernel_timestamp_result_t result;
  // With no GPU, Intel's driver never signals it.
  if (ZE_TRY(zeEventQueryStatus, event) == ZE_RESULT_SUCCESS) ZE_CALL(zeEventQueryKernelTimestamp, event, &result);
}

// A list is executed again and again before the first can start, then reset and filled anew.
void regular(Gpu& gpu) {
  const auto queue = gpu.queue();
  const List list = gpu.regularList();
  const Event event = gpu.event(), gate = gpu.event();
  gpu.launch(list, kIncrement, 2, nullptr, gate);
  gpu.launch(list, kScale, 3, event);
  gpu.launch(list, kStencil, 1, nullptr, event);
  ZE_CALL(zeCommandListAppendBarrier, list, nullptr, 0, nullptr);
  ZE_CALL(zeCommandListAppendEventReset, list, event);
  ZE_CALL(zeCommandListClose, list);
  for (int round = 0; round < 5; round++) execute(queue, {list});
  ZE_CALL(zeEventHostSignal, gate);
  ZE_CALL(zeCommandQueueSynchronize, queue, UINT64_MAX);

  ZE_CALL(zeCommandListReset, list);
  gpu.launch(list, kStencil, 7);
  ZE_CALL(zeCommandListClose, list);
  const ze_fence_desc_t desc{ZE_STRUCTURE_TYPE_FENCE_DESC};
  ze_fence_handle_t fence;
  ZE_CALL(zeFenceCreate, queue, &desc, &fence);
  execute(queue, {list}, fence);
  ZE_CALL(zeFenceHostSynchronize, fence, UINT64_MAX);
  ZE_CALL(zeFenceDestroy, fence);
  // Never executed, so never a launch.
  gpu.launch(gpu.regularList(), kIncrement, 9);
}

void threads(Gpu&) {
  std::vector<std::jthread> workers;
  for (const auto& place : findDevices(true)) {
    workers.emplace_back([place] {
      Gpu gpu(place, spirv);
      immediate(gpu);
    });
  }
}

void child(Gpu&) {
  std::fflush(stdout);
  const pid_t pid = fork();
  if (pid == 0) _exit(execl("/proc/self/exe", "child", spirvFile, "immediate", nullptr));
  waitpid(pid, nullptr, 0);
}

// One list is given twice in one call, and another's event may be shared between processes.
void twice(Gpu& gpu) {
  const auto queue = gpu.queue();
  const List repeated = gpu.regularList(), shared = gpu.regularList();
  gpu.launch(repeated, kIncrement, 1);
  gpu.launch(shared, kScale, 1, gpu.event(ZE_EVENT_POOL_FLAG_IPC));
  for (List list : {repeated, shared}) ZE_CALL(zeCommandListClose, list);
  execute(queue, {repeated, repeated, shared});
  ZE_CALL(zeCommandQueueSynchronize, queue, UINT64_MAX);
}

// The copy engine resets an event, straight after the launch on another list that signals it.
void resetElsewhere(Gpu& gpu) {
  const List computing = gpu.immediateList(), copying = gpu.immediateList(kCopyEngine);
  Event event = gpu.event();
  const Event gate = gpu.event();
  gpu.launch(computing, kIncrement, 8, event, gate);
  ZE_CALL(zeCommandListAppendWaitOnEvents, copying, 1, &event);
  ZE_CALL(zeCommandListAppendEventReset, copying, event);
  ZE_CALL(zeEventHostSignal, gate);
  gpu.finish(copying);
}

// Twice, it resumes the trace for a range.
void resumed(Gpu& gpu) {
  for (int round = 0; round < 2; round++) {
    itt::Range::setPaused(false);
    {
      const itt::Range range("solve");
      immediate(gpu);
    }
    itt::Range::setPaused(true);
    usleep(20'000);
  }
}

// A thread and a forked worker each leave untidily. It goes on once zescope has removed the worker's log.
void untidy(Gpu& gpu) {
  std::thread([] { new itt::Range("abandoned"); }).join();
  const auto logs = [] {
    const std::filesystem::directory_iterator files(std::getenv("ZESCOPE_TRACE_FOLDER"));
    return std::ranges::count_if(files, [](const auto& file) { return file.path().extension() == ".log"; });
  };
  const auto ownLogs = logs();
  const pid_t worker = fork();
  if (worker == 0) {
    { const itt::Range range("in_worker"); }
    _exit(0);
  }
  waitpid(worker, nullptr, 0);
  while (logs() > ownLogs) usleep(10'000);
  const itt::Range range("afterwards");
  immediate(gpu);
}

void crash(Gpu& gpu) {
  gpu.launch(gpu.immediateList(), kIncrement, 1, nullptr, gpu.event());
  immediate(gpu);
  raise(SIGKILL);
}

// Launches without waiting, and goes on when its input ends.
void awaitInput(Gpu& gpu) {
  const List list = gpu.immediateList();
  gpu.launch(list, kStencil, 1);
  std::puts("waiting");
  std::fflush(stdout);
  while (std::getchar() != EOF) continue;
  gpu.finish(list);
}

int64_t threadNs() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// Prints this thread's CPU time for a launch, in each of some rounds that end with a wait. No kernel has any work.
void measure(Gpu& gpu, bool regularList) {
  constexpr int kRounds = 200, kLaunches = 200;
  const auto queue = regularList ? gpu.queue() : nullptr;
  const List list = regularList ? gpu.regularList() : gpu.immediateList();
  for (int round = 0; round < kRounds; round++) {
    const int64_t startNs = threadNs();
    for (int launch = 0; launch < kLaunches; launch++) gpu.launch(list, kIncrement, 0);
    if (queue) {
      ZE_CALL(zeCommandListClose, list);
      execute(queue, {list});
      ZE_CALL(zeCommandQueueSynchronize, queue, UINT64_MAX);
      ZE_CALL(zeCommandListReset, list);
    } else {
      gpu.finish(list);
    }
    std::printf("%ld ", (threadNs() - startNs) / kLaunches);
  }
}

// As many launches as LAUNCHES says, with a wait after each 500. No kernel has any work.
void many(Gpu& gpu) {
  const List list = gpu.immediateList();
  const Event done = gpu.event();
  for (long launch = 1, launches = std::atol(std::getenv("LAUNCHES")); launch <= launches; launch++) {
    gpu.launch(list, static_cast<Kernel>(launch % 3), 0);
    if (launch % 500 > 0 && launch < launches) continue;
    ZE_CALL(zeCommandListAppendBarrier, list, done, 0, nullptr);
    ZE_CALL(zeEventHostSynchronize, done, UINT64_MAX);
    ZE_CALL(zeEventHostReset, done);
  }
}

const std::map<std::string, void (*)(Gpu&)> kStyles = {
    {"immediate", immediate},
    {"synchronous", synchronous},
    {"copies", [](Gpu& gpu) { copies(gpu, 0); }},
    {"copy-engine", [](Gpu& gpu) { copies(gpu, kCopyEngine); }},
    {"own-events", ownEvents},
    {"self-timed", selfTimed},
    {"regular", regular},
    {"newer-calls", newerCalls},
    {"held-back", heldBack},
    {"profiled", profiled},
    {"graph-by-name", [](Gpu& gpu) { graph(gpu, true); }},
    {"graph", [](Gpu& gpu) { graph(gpu, false); }},
    {"changed", changed},
    {"cloned", cloned},
    {"threads", threads},
    {"child", child},
    {"twice", twice},
    {"reset-elsewhere", resetElsewhere},
    {"resumed", resumed},
    {"untidy", untidy},
    {"crash", crash},
    {"await-input", awaitInput},
    {"many", many},
    {"measure-immediate", [](Gpu& gpu) { measure(gpu, false); }},
    {"measure-regular", [](Gpu& gpu) { measure(gpu, true); }},
};

}  // namespace
}  // namespace zescope::testing

int main(int count, char** arguments) {
  using namespace zescope::testing;
  std::ifstream file(spirvFile = arguments[1], std::ios::binary);
  spirv.assign(std::istreambuf_iterator<char>(file), {});
  Gpu gpu(findDevices(false).at(0), spirv);
  for (int index = 2; index < count; index++) kStyles.at(arguments[index])(gpu);
  std::printf("sum %d\n", *gpu.count);
}
