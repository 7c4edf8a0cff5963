// Regular and immediate command lists, and how their commands run.

#include "simulator/compute/command_list.h"

#include <level_zero/ze_ddi.h>

#include "simulator/driver/newer_api.h"

namespace zescope::sim {
namespace {

using List = ze_command_list_handle_t;

void zeCommandListCreate(ze_context_handle_t context, ze_device_handle_t device, const ze_command_list_desc_t* desc,
                         List* out) {
  const uint32_t ordinal = typed(desc, ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC).commandQueueGroupOrdinal;
  if (ordinal >= kOrdinals) reject("the device has no such queue group");
  const bool inOrder = desc->flags & newer::kInOrderList;
  const auto list = create<CommandList>(get<Context>(context), *get<Device>(device), ordinal, inOrder);
  list->cloneable = desc->flags & newer::kCloneableList;
  list->isMutable = chained<ze_base_desc_t>(desc->pNext, newer::kMutableListStype);
  give(out, *list);
}

void zeCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                  const ze_command_queue_desc_t* desc, List* out) {
  auto worker = std::make_unique<Worker>(*get<Device>(device), typed(desc, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC));
  const bool inOrder = desc->flags & newer::kInOrderQueue;
  const auto list = create<CommandList>(get<Context>(context), worker->device, desc->ordinal, inOrder);
  list->immediate = std::move(worker);
  give(out, *list);
}

void zeCommandListDestroy(List handle) {
  if (get<CommandList>(handle)->executing) violation("the list is still executing");
  destroy<CommandList>(handle);
}

void zeCommandListClose(List handle) {
  const auto list = get<CommandList>(handle);
  const Exclusive exclusive(*list);
  for (const Command& command : list->commands) {
    if (command.launch) command.launch->validate();
  }
  list->closed = !list->immediate;
}

void zeCommandListReset(List handle) {
  const auto list = get<CommandList>(handle);
  const Exclusive exclusive(*list);
  if (list->executing) violation("the list is still executing");
  list->commands.clear();
  list->closed = false;
}

ze_result_t zeCommandListHostSynchronize(List handle, uint64_t timeoutNs) {
  const auto list = get<CommandList>(handle);
  if (!list->immediate) reject("the list is not immediate");
  return list->immediate->synchronize(timeoutNs);
}

void zeCommandListGetDeviceHandle(List list, ze_device_handle_t* out) {
  give(out, get<CommandList>(list)->device);
}

void zeCommandListGetContextHandle(List list, ze_context_handle_t* out) {
  give(out, *get<CommandList>(list)->parent);
}

void zeCommandListGetOrdinal(List list, uint32_t* out) {
  *out = get<CommandList>(list)->ordinal;
}

void zeCommandListImmediateGetIndex(List list, uint32_t* out) {
  failIf(!get<CommandList>(list)->immediate, ZE_RESULT_ERROR_INVALID_ARGUMENT);
  *out = 0;
}

void zeCommandListIsImmediate(List list, ze_bool_t* out) {
  *out = get<CommandList>(list)->immediate != nullptr;
}

void run(const Command& command, Worker& worker, const std::vector<uint64_t>& awaitedRuns) {
  const Device& device = worker.device;
  for (size_t index = 0; const auto& awaited : command.waits) {
    const uint64_t runs = awaitedRuns[index++];
    await(UINT64_MAX, [&] { return awaited->counted ? awaited->completions >= runs : awaited->isSet; });
  }
  std::optional<Span> span;
  {
    const auto pinned = pinMemory();
    span = command.launch ? command.launch->run(device) : command.work();
  }
  if (!command.signal) return change([&] { worker.commands--; });
  if (!span) {
    // Nothing on a GPU takes no time, and unitrace reads 0 ticks as a wrap of the clock.
    const uint64_t now = ticksNow(device.card);
    span = {now, now + 1};
  }
  change([&, &signal = *command.signal] {
    worker.commands--;
    signal.ticks = *span;
    signal.isSet = ++signal.completions >= signal.submissions || !signal.counted;
    if (!signal.plain) return;
    signal.plain->ticks = *span;
    signal.plain->isSet = true;
  });
}

}  // namespace

void Command::submitTo(Worker& worker) const {
  std::vector<uint64_t> awaitedRuns;
  bool isIdle = false;
  change([&] {
    isIdle = worker.commands++ == 0;
    for (const auto& awaited : waits) awaitedRuns.push_back(std::max<uint64_t>(awaited->submissions, 1));
    if (!signal || !signal->counted) return;
    signal->submissions++;
    signal->isSet = false;
  });
  // SYCL's older adapter counts on an idle queue to have reset a graph's events before its next call waits for them.
  if (isIdle && resetsEvent) return run(*this, worker, awaitedRuns);
  worker.submit([command = *this, &worker, awaitedRuns] { run(command, worker, awaitedRuns); });
}

void CommandList::requireCompute() const {
  if (ordinal != kComputeOrdinal) reject("the list is a copy engine's", ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE);
}

std::vector<std::shared_ptr<Completion>> CommandList::toAwait(uint32_t count, const ze_event_handle_t* events) const {
  std::vector<std::shared_ptr<Completion>> signals;
  for (const auto event : std::span(events, count)) signals.push_back(get<Event>(event)->toAwait(ordering()));
  return signals;
}

void CommandList::append(Command command, Dependencies dependencies) {
  const Exclusive exclusive(*this);
  if (closed) reject("the list is closed");
  if (immediate) requirePresent(card);
  // A list that waits for a captured command joins the capture.
  for (const auto event : std::span(dependencies.waits, dependencies.waitCount)) {
    if (const auto other = get<Event>(event)->graph.lock(); other && other->capturing && immediate) graph = other;
  }
  command.waits = toAwait(dependencies.waitCount, dependencies.waits);
  if (dependencies.signal) {
    const auto event = get<Event>(dependencies.signal);
    const bool recordsPlain = capturing() && !event->counterFlags;
    command.signal = recordsPlain ? event->asPlain(true) : event->toSignal(ordering(), command.launch.has_value());
    if (capturing() || !event->graph.expired()) event->graph = capturing() ? graph : nullptr;
  }
  add(std::move(command));
}

void CommandList::add(Command command) {
  if (capturing()) return graph->commands.push_back(std::move(command));
  if (!immediate) return commands.push_back(std::move(command));
  command.submitTo(*immediate);
}

void execute(Worker& worker, uint32_t ordinal, std::span<ze_command_list_handle_t> handles) {
  std::vector<std::shared_ptr<CommandList>> lists;
  for (auto handle : handles) {
    const auto& list = lists.emplace_back(get<CommandList>(handle));
    if (!list->closed) reject("a list is not closed");
    if (list->ordinal != ordinal || &list->device != &worker.device) {
      reject("a list is for another device or engine", ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE);
    }
  }
  for (const auto& list : lists) {
    // A list counts as executing until its last command starts, since that may be the one that the client waits for.
    list->executing++;
    for (size_t index = 0; index + 1 < list->commands.size(); index++) list->commands[index].submitTo(worker);
    worker.submit([list] { list->executing--; });
    if (!list->commands.empty()) list->commands.back().submitTo(worker);
  }
}

SIM_TABLE(zeGetCommandList, ze_command_list_dditable_t) {
  table->pfnCreate = SIM_ENTRY(zeCommandListCreate);
  table->pfnCreateImmediate = SIM_ENTRY(zeCommandListCreateImmediate);
  table->pfnDestroy = SIM_ENTRY(zeCommandListDestroy);
  table->pfnClose = SIM_ENTRY(zeCommandListClose);
  table->pfnReset = SIM_ENTRY(zeCommandListReset);
  offerAppends(version, table);
  offerGraphCapture(version, table);
  if (offers(version, 6)) setSlot(table, 28, SIM_ENTRY(zeCommandListHostSynchronize));
  if (!offers(version, 9)) return;
  setSlot(table, 29, SIM_ENTRY(zeCommandListGetDeviceHandle));
  setSlot(table, 30, SIM_ENTRY(zeCommandListGetContextHandle));
  setSlot(table, 31, SIM_ENTRY(zeCommandListGetOrdinal));
  setSlot(table, 32, SIM_ENTRY(zeCommandListImmediateGetIndex));
  setSlot(table, 33, SIM_ENTRY(zeCommandListIsImmediate));
}

}  // namespace zescope::sim
