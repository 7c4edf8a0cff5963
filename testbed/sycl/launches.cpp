// `launches COUNT STYLE...` submits kernels in each of the ways that SYCL programs do. Each style has a kernel of its
// own, which runs COUNT times and adds 1 to a cell. It prints a line of JSON for each style. A later number
// is the count of the styles after it.

#include <cctype>
#include <chrono>
#include <cstdio>
#include <map>
#include <string>
#include <sycl/sycl.hpp>
#include <thread>
#include <vector>

namespace experimental = sycl::ext::oneapi::experimental;

struct Dropped;
struct Awaited;
struct Eventless;
struct Chained;
struct Independent;
struct Profiled;
struct Polled;
struct Copied;
struct Buffered;
struct Threaded;
struct Recorded;
struct Branched;
struct Original;
struct Replacement;

template <typename Style>
struct Add {
  void operator()(sycl::nd_item<1> item) const {
    if (item.get_global_id(0) == 0)
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*cell)++;
  }
  int* cell;
};

namespace {

const sycl::nd_range<1> kRange(128, 32);
constexpr int kThreads = 4;

struct Run {
  template <typename Style>
  sycl::event add(sycl::queue& on, const std::vector<sycl::event>& after = {}) const {
    return on.parallel_for(kRange, after, Add<Style>{cell});
  }
  sycl::queue queueWith(const sycl::property_list& properties = {}) const {
    return {queue.get_context(), queue.get_device(), properties};
  }

  sycl::queue queue{sycl::property::queue::in_order{}};
  int* cell = sycl::malloc_device<int>(1, queue);
  int count = 0;
  // The time of all launches, as a profiling queue gives it.
  uint64_t profiledNs = 0;
};

void dropped(Run& run) {
  for (int launch = 0; launch < run.count; launch++) run.add<Dropped>(run.queue);
}

void awaited(Run& run) {
  for (int launch = 0; launch < run.count; launch++) run.add<Awaited>(run.queue).wait();
}

void eventless(Run& run) {
  for (int launch = 0; launch < run.count; launch++)
    experimental::nd_launch(run.queue, kRange, Add<Eventless>{run.cell});
}

void chained(Run& run) {
  auto queue = run.queueWith();
  sycl::event last;
  for (int launch = 0; launch < run.count; launch++) last = run.add<Chained>(queue, {last});
  queue.wait();
}

void independent(Run& run) {
  auto queue = run.queueWith();
  for (int launch = 0; launch < run.count; launch++) run.add<Independent>(queue);
  queue.wait();
}

void profiled(Run& run) {
  using namespace sycl::info::event_profiling;
  auto queue = run.queueWith({sycl::property::queue::in_order{}, sycl::property::queue::enable_profiling{}});
  std::vector<sycl::event> events;
  for (int launch = 0; launch < run.count; launch++) events.push_back(run.add<Profiled>(queue));
  for (const auto& event : events)
    run.profiledNs += event.get_profiling_info<command_end>() - event.get_profiling_info<command_start>();
}

void polled(Run& run) {
  for (int launch = 0; launch < run.count; launch++) {
    const auto event = run.add<Polled>(run.queue);
    while (event.get_info<sycl::info::event::command_execution_status>() != sycl::info::event_command_status::complete)
      std::this_thread::yield();
  }
}

void copied(Run& run) {
  int* host = sycl::malloc_host<int>(1, run.queue);
  for (int launch = 0; launch < run.count; launch++) {
    run.add<Copied>(run.queue);
    run.queue.copy(run.cell, host, 1);
  }
  run.queue.wait();
  sycl::free(host, run.queue);
}

void buffered(Run& run) {
  auto queue = run.queueWith();
  sycl::buffer<int> buffer(kRange.get_global_range());
  for (int launch = 0; launch < run.count; launch++) {
    queue.submit([&](sycl::handler& handler) {
      sycl::accessor items(buffer, handler, sycl::write_only, sycl::no_init);
      handler.parallel_for<Buffered>(kRange, [=, add = Add<Buffered>{run.cell}](sycl::nd_item<1> item) {
        items[item.get_global_id()] = launch;
        add(item);
      });
    });
  }
  queue.wait();
}

void threaded(Run& run) {
  std::vector<std::thread> threads;
  for (int first = 0; first < kThreads; first++) {
    threads.emplace_back([&, first] {
      auto queue = run.queueWith({sycl::property::queue::in_order{}});
      for (int launch = first; launch < run.count; launch += kThreads) run.add<Threaded>(queue);
      queue.wait();
    });
  }
  for (auto& thread : threads) thread.join();
}

// These graphs have four launches each, so COUNT must be a multiple of four.
template <typename Executable>
void replay(Run& run, Executable executable) {
  for (int launch = 0; launch < run.count; launch += 4) run.queue.ext_oneapi_graph(executable);
  run.queue.wait();
}

void recorded(Run& run) {
  experimental::command_graph graph(run.queue);
  graph.begin_recording(run.queue);
  for (int launch = 0; launch < 4; launch++) run.add<Recorded>(run.queue);
  graph.end_recording();
  replay(run, graph.finalize());
}

void branched(Run& run) {
  experimental::command_graph graph(run.queue);
  const auto add = [&](auto... after) {
    const auto launch = [&](sycl::handler& handler) { handler.parallel_for(kRange, Add<Branched>{run.cell}); };
    return graph.add(launch, {experimental::property::node::depends_on(after...)});
  };
  const auto first = add();
  add(add(first), add(first));
  replay(run, graph.finalize());
}

// One kernel runs COUNT times. It is then replaced in place by another, with twice the work-items, which does too.
void updated(Run& run) {
  experimental::command_graph graph(run.queue);
  const sycl::nd_range<1> wider(256, 32);
  experimental::dynamic_command_group choices(
      graph, {[&](sycl::handler& handler) { handler.parallel_for(kRange, Add<Original>{run.cell}); },
              [&](sycl::handler& handler) { handler.parallel_for(wider, Add<Replacement>{run.cell}); }});
  const auto node = graph.add(choices);
  auto executable = graph.finalize({experimental::property::graph::updatable{}});
  for (const size_t choice : {0, 1}) {
    choices.set_active_index(choice);
    executable.update(node);
    for (int launch = 0; launch < run.count; launch++) run.queue.ext_oneapi_graph(executable);
    run.queue.wait();
  }
}

const std::map<std::string, void (*)(Run&)> kStyles = {
    {"dropped", dropped},   {"awaited", awaited},         {"eventless", eventless}, {"chained", chained},
    {"profiled", profiled}, {"independent", independent}, {"polled", polled},       {"copied", copied},
    {"buffered", buffered}, {"threaded", threaded},       {"recorded", recorded},   {"branched", branched},
    {"updated", updated},
};

}  // namespace

int main(int count, char** arguments) {
  using Clock = std::chrono::steady_clock;
  Run run;
  for (int index = 1; index < count; index++) {
    if (std::isdigit(*arguments[index])) {
      run.count = std::stoi(arguments[index]);
      continue;
    }
    run.queue.memset(run.cell, 0, sizeof(int)).wait();
    run.profiledNs = 0;
    const auto start = Clock::now();
    const auto elapsedNs = [&] { return std::chrono::nanoseconds(Clock::now() - start).count(); };
    kStyles.at(arguments[index])(run);
    const long submitNs = elapsedNs();
    run.queue.wait_and_throw();
    const long totalNs = elapsedNs();
    int sum = 0;
    run.queue.copy(run.cell, &sum, 1).wait();
    std::printf(R"({"style":"%s","sum":%d,"submitNs":%ld,"totalNs":%ld,"profiledNs":%lu})"
                "\n",
                arguments[index], sum, submitNs, totalNs, run.profiledNs);
  }
  sycl::free(run.cell, run.queue);
}
