// Regular lists that are used again: appended to an immediate list, cloned, or changed in place.

#include "simulator/compute/command_list.h"
#include "simulator/driver/newer_api.h"

namespace zescope::sim {
namespace {

using List = ze_command_list_handle_t;
using newer::Mutation;

void zeCommandListImmediateAppendCommandListsExp(List handle, uint32_t count, List* handles, ze_event_handle_t signal,
                                                 uint32_t waitCount, ze_event_handle_t* waits) {
  const auto list = get<CommandList>(handle);
  if (!list->immediate) reject("the list is not immediate");
  list->appendBarrier({nullptr, waitCount, waits});
  failIf(list->capturing(), ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  execute(*list->immediate, list->ordinal, {handles, count});
  list->appendBarrier({signal});
}

void zeCommandListCreateCloneExp(List handle, List* out) {
  const auto list = get<CommandList>(handle);
  if (!list->cloneable || !list->closed) reject("the list is not cloneable, or not closed");
  const auto clone = create<CommandList>(list->parent, list->device, list->ordinal, list->inOrder);
  clone->commands = list->commands;
  clone->cloneable = clone->closed = true;
  clone->isMutable = list->isMutable;
  give(out, *clone);
}

std::shared_ptr<CommandList> mutableList(List handle) {
  const auto list = get<CommandList>(handle);
  if (!list->isMutable) reject("the list is not mutable");
  return list;
}

bool isLaunch(const Command& command) {
  return command.launch.has_value();
}

// An id is that of the list's next launch, whatever other commands come first. They are counted from 1.
void zeCommandListGetNextCommandIdExp(List list, const ze_base_desc_t* desc, uint64_t* id) {
  typed(desc, newer::kMutableIdStype);
  *id = std::ranges::count_if(mutableList(list)->commands, isLaunch) + 1;
}

void zeCommandListGetNextCommandIdWithKernelsExp(List list, const ze_base_desc_t* desc, uint32_t, ze_kernel_handle_t*,
                                                 uint64_t* id) {
  sim::zeCommandListGetNextCommandIdExp(list, desc, id);
}

// The list must be closed again before it runs.
Command& toChange(CommandList& list, uint64_t id) {
  const auto command =
      std::ranges::find_if(list.commands, [&](const Command& it) { return isLaunch(it) && --id == 0; });
  if (command == list.commands.end()) reject("no launch has that id");
  if (list.executing) violation("the list is still executing");
  list.closed = false;
  return *command;
}

void zeCommandListUpdateMutableCommandsExp(List handle, const ze_base_desc_t* desc) {
  const auto list = mutableList(handle);
  const auto* first = static_cast<const Mutation*>(typed(desc, newer::kMutationsStype).pNext);
  for (const Mutation* link = first; link; link = link->pNext) {
    KernelLaunch& launch = *toChange(*list, link->commandId).launch;
    switch (link->stype) {
      case Mutation::kArgument:
        launch.setArgument(link->argument.index, link->argument.size, link->argument.value);
        break;
      case Mutation::kGroupCount:
        launch.groupCount = sizesOf(*link->groupCount);
        break;
      case Mutation::kGroupSize:
        launch.setGroupSize(std::to_array(link->sizes));
        break;
      case Mutation::kGlobalOffset:
        launch.globalOffset = std::to_array(link->sizes);
        break;
      default:
        reject("a change is of an unknown kind");
    }
  }
}

void zeCommandListUpdateMutableCommandSignalEventExp(List handle, uint64_t id, ze_event_handle_t event) {
  const auto list = mutableList(handle);
  Command& command = toChange(*list, id);
  if (!command.signal) reject("the command was appended without a signal event");
  command.signal = get<Event>(event)->toSignal(list->ordering(), true);
}

void zeCommandListUpdateMutableCommandWaitEventsExp(List handle, uint64_t id, uint32_t count,
                                                    ze_event_handle_t* events) {
  const auto list = mutableList(handle);
  Command& command = toChange(*list, id);
  if (count > command.waits.size()) reject("the command was appended with fewer wait events");
  std::ranges::copy(list->toAwait(count, events), command.waits.begin());
}

// The client must then give all of the new kernel's arguments.
void zeCommandListUpdateMutableCommandKernelsExp(List handle, uint32_t count, uint64_t* ids,
                                                 ze_kernel_handle_t* kernels) {
  const auto list = mutableList(handle);
  for (uint32_t index = 0; index < count; index++) {
    KernelLaunch& launch = *toChange(*list, ids[index]).launch;
    KernelLaunch next = launchOf(kernels[index], list->device);
    std::ranges::fill(next.arguments, std::nullopt);
    next.groupCount = launch.groupCount;
    launch = std::move(next);
  }
}

}  // namespace

SIM_TABLE(zeGetCommandListExp, void) {
  if (!offers(version, 9)) return;
  setSlot(table, 0, SIM_ENTRY(zeCommandListCreateCloneExp));
  setSlot(table, 1, SIM_ENTRY(zeCommandListImmediateAppendCommandListsExp));
  setSlot(table, 2, SIM_ENTRY(zeCommandListGetNextCommandIdExp));
  setSlot(table, 3, SIM_ENTRY(zeCommandListUpdateMutableCommandsExp));
  setSlot(table, 4, SIM_ENTRY(zeCommandListUpdateMutableCommandSignalEventExp));
  setSlot(table, 5, SIM_ENTRY(zeCommandListUpdateMutableCommandWaitEventsExp));
  if (!offers(version, 10)) return;
  setSlot(table, 6, SIM_ENTRY(zeCommandListGetNextCommandIdWithKernelsExp));
  setSlot(table, 7, SIM_ENTRY(zeCommandListUpdateMutableCommandKernelsExp));
}

}  // namespace zescope::sim
