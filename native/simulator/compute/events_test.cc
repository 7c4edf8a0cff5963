#include <thread>

#include "level-zero/launch/engine.h"
#include "simulator/driver/newer_api.h"
#include "simulator/testing/scenario.h"

namespace zescope::sim {
namespace {

using EventHandle = ze_event_handle_t;
using launch::HostEvent;
using newer::CounterEventDesc;

struct Client {
  launch::List immediateList(uint32_t flags = newer::kInOrderQueue) const {
    const ze_command_queue_desc_t desc{.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .flags = flags};
    launch::List list;
    ZE_CALL(zeCommandListCreateImmediate, engine.context(), engine.device().handle, &desc, list.out());
    return list;
  }

  template <typename... Arguments>
  ze_result_t byName(const char* name, Arguments... arguments) const {
    void* function = nullptr;
    ZE_CALL(zeDriverGetExtensionFunctionAddress, engine.device().driver, name, &function);
    return reinterpret_cast<ze_result_t (*)(Arguments...)>(function)(arguments...);
  }

  EventHandle counterEvent() const {
    const CounterEventDesc desc{CounterEventDesc::kIntelStype};
    EventHandle event = nullptr;
    REQUIRE(byName("zexCounterBasedEventCreate2", engine.context(), engine.device().handle, &desc, &event) == 0);
    return event;
  }

  launch::Engine engine{ze::devices()[0]};
};

void barrier(const launch::List& list, EventHandle signal, EventHandle wait = nullptr) {
  ZE_CALL(zeCommandListAppendBarrier, list.get(), signal, wait ? 1 : 0, &wait);
}

CLIENT_TEST("a counter-based event stands for its last command and what waited before goes on waiting") {
  const Client client;
  const HostEvent gate(client.engine, 0), after(client.engine, 0);
  const auto held = client.immediateList(), waiting = client.immediateList(), idle = client.immediateList();
  const EventHandle event = client.counterEvent();
  CHECK_RESULT(SUCCESS, zeEventQueryStatus, event);
  barrier(held, event, gate.get());
  CHECK_RESULT(NOT_READY, zeEventQueryStatus, event);
  barrier(waiting, after.get(), event);

  barrier(idle, event);
  CHECK_RESULT(SUCCESS, zeEventHostSynchronize, event, UINT64_MAX);
  CHECK_RESULT(NOT_READY, zeEventHostSynchronize, after.get(), 20'000'000);
  ZE_CALL(zeEventHostSignal, gate.get());
  CHECK_RESULT(SUCCESS, zeEventHostSynchronize, after.get(), UINT64_MAX);

  CHECK_RESULT(ERROR_UNSUPPORTED_FEATURE, zeEventHostReset, event);
  CHECK_RESULT(ERROR_INVALID_ARGUMENT, zeCommandListAppendSignalEvent, client.immediateList(0).get(), event);
  CHECK_VIOLATION("needs an in-order list");
  ZE_CALL(zeEventDestroy, event);
}

CLIENT_TEST(
    "an in-order list makes a timestamp query block unless the event is of an IPC pool or was reset by a list") {
  const Client client;
  constexpr auto kTimed = ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
  const HostEvent gate(client.engine, 0), usual(client.engine, kTimed), reset(client.engine, kTimed),
      shared(client.engine, kTimed | ZE_EVENT_POOL_FLAG_IPC);
  const auto list = client.immediateList();
  ZE_CALL(zeCommandListAppendEventReset, list.get(), reset.get());
  for (const auto* event : {&reset, &shared, &usual}) barrier(list, event->get(), gate.get());

  ze_kernel_timestamp_result_t times{};
  CHECK_RESULT(NOT_READY, zeEventQueryKernelTimestamp, reset.get(), &times);
  CHECK_RESULT(NOT_READY, zeEventQueryKernelTimestamp, shared.get(), &times);
  CHECK_RESULT(NOT_READY, zeEventHostSynchronize, usual.get(), 0);
  // The gate opens only once the third query has begun.
  const std::jthread opener([&] {
    waitUntil([] { return std::atomic_ref(callNamed("zeEventQueryKernelTimestamp").count) == 3; });
    ZE_CALL(zeEventHostSignal, gate.get());
  });
  CHECK_RESULT(SUCCESS, zeEventQueryKernelTimestamp, usual.get(), &times);
  CHECK(times.global.kernelEnd != times.global.kernelStart);
}

CLIENT_TEST("a graph holds the commands of the lists that joined its capture and runs them at each replay") {
  const Client client;
  const auto list = client.immediateList(), forked = client.immediateList();
  const HostEvent done(client.engine, 0);
  const EventHandle fork = client.counterEvent(), join = client.counterEvent();
  char text[] = "abcdef";
  void *graph = nullptr, *executable = nullptr, *none = nullptr;
  CHECK(client.byName("zeCommandListBeginGraphCaptureExp", list.get(), none) == 0);
  ZE_CALL(zeCommandListAppendMemoryCopy, list.get(), text, text + 1, 5, fork, 0, nullptr);
  CHECK(client.byName("zexCommandListAppendMemoryCopyWithParameters", forked.get(), text, text + 1, size_t{5}, none, 1U,
                      &fork, join) == 0);
  barrier(list, nullptr, join);
  CHECK(client.byName("zeCommandListEndGraphCaptureExp", list.get(), &graph, none) == 0);
  CHECK(client.byName("zeCommandListInstantiateGraphExp", graph, &executable, none) == 0);
  CHECK(state().launches.added == 0);

  for (const EventHandle signal : {EventHandle{}, done.get()})
    CHECK(client.byName("zeCommandListAppendGraphExp", list.get(), executable, none, signal, 0U, none) == 0);
  ZE_CALL(zeEventHostSynchronize, done.get(), UINT64_MAX);
  CHECK(std::string(text) == "efffff");
  CHECK(client.byName("zeExecutableGraphDestroyExp", executable) == 0);
  CHECK(client.byName("zeGraphDestroyExp", graph) == 0);
  for (const EventHandle event : {fork, join}) ZE_CALL(zeEventDestroy, event);
  CHECK(takeViolations() == "");
}

}  // namespace
}  // namespace zescope::sim
