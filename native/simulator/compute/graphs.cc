// Graphs that are captured from immediate lists and replayed. The calls that end in Exp are Intel's own, found only by
// name. The specification took them in as Ext, with pNext before what they give.

#include "simulator/compute/command_list.h"
#include "simulator/driver/newer_api.h"

namespace zescope::sim {
namespace {

using List = ze_command_list_handle_t;

struct ExecutableGraph : Object {
  explicit ExecutableGraph(const Graph& graph) : Object(Kind::kList), commands(graph.commands) {}
  const std::vector<Command> commands;
};

ze_result_t answer(bool yes) {
  return yes ? newer::kQueryTrue : newer::kQueryFalse;
}

void zeGraphCreateExt(ze_context_handle_t context, const void*, void** out) {
  give(out, *create<Graph>(get<Context>(context)));
}

void zeGraphDestroyExt(void* graph) {
  destroy<Graph>(graph);
}

ze_result_t zeGraphIsEmptyExt(void* graph) {
  return answer(get<Graph>(graph)->commands.empty());
}

ze_result_t zeGraphDumpContentsExt(void*, const char*, const void*) {
  return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

// Without a graph, it makes one.
void beginCapture(List handle, std::shared_ptr<Graph> graph) {
  const auto list = get<CommandList>(handle);
  if (!list->immediate || list->capturing()) reject("the list is not immediate, or is capturing already");
  list->graph = graph ? graph : create<Graph>(list->parent);
  list->graph->capturing = true;
}

void zeCommandListBeginGraphCaptureExt(List list, const void*) {
  beginCapture(list, nullptr);
}

void zeCommandListBeginCaptureIntoGraphExt(List list, void* graph, const void*) {
  beginCapture(list, get<Graph>(graph));
}

ze_result_t zeCommandListIsGraphCaptureEnabledExt(List list) {
  return answer(get<CommandList>(list)->capturing());
}

void zeCommandListEndGraphCaptureExt(List handle, const void*, void** out) {
  const auto list = get<CommandList>(handle);
  if (!list->capturing()) reject("the list is not capturing");
  list->graph->capturing = false;
  if (out) give(out, *list->graph);
}

void zeGraphInstantiateExt(void* handle, const void*, void** out) {
  const auto graph = get<Graph>(handle);
  if (graph->capturing) reject("the graph is still being captured");
  give(out, *create<ExecutableGraph>(graph->parent, *graph));
}

void zeExecutableGraphDestroyExt(void* graph) {
  destroy<ExecutableGraph>(graph);
}

void zeCommandListAppendGraphExt(List handle, void* graphHandle, const void*, ze_event_handle_t signal,
                                 uint32_t waitCount, ze_event_handle_t* waits) {
  const auto list = get<CommandList>(handle);
  const auto graph = get<ExecutableGraph>(graphHandle);
  list->appendBarrier({nullptr, waitCount, waits});
  for (const Command& command : graph->commands) list->add(command);
  list->appendBarrier({signal});
}

void zeGraphCreateExp(ze_context_handle_t context, void** out, void* next) {
  sim::zeGraphCreateExt(context, next, out);
}

void zeCommandListEndGraphCaptureExp(List list, void** out, void* next) {
  sim::zeCommandListEndGraphCaptureExt(list, next, out);
}

void zeCommandListInstantiateGraphExp(void* graph, void** out, void* next) {
  sim::zeGraphInstantiateExt(graph, next, out);
}

}  // namespace

void offerGraphCapture(ze_api_version_t version, void* table) {
  if (!offers(version, 17)) return;
  setSlot(table, 45, SIM_ENTRY(zeCommandListBeginGraphCaptureExt));
  setSlot(table, 46, SIM_ENTRY(zeCommandListBeginCaptureIntoGraphExt));
  setSlot(table, 47, SIM_ENTRY(zeCommandListIsGraphCaptureEnabledExt));
  setSlot(table, 48, SIM_ENTRY(zeCommandListEndGraphCaptureExt));
  setSlot(table, 50, SIM_ENTRY(zeCommandListAppendGraphExt));
}

SIM_TABLE(zeGetGraph, void) {
  if (!offers(version, 17)) return;
  setSlot(table, 0, SIM_ENTRY(zeGraphCreateExt));
  setSlot(table, 3, SIM_ENTRY(zeGraphInstantiateExt));
  setSlot(table, 4, SIM_ENTRY(zeGraphIsEmptyExt));
  setSlot(table, 6, SIM_ENTRY(zeGraphDestroyExt));
}

SIM_TABLE(zeGetExecutableGraph, void) {
  if (offers(version, 17)) setSlot(table, 1, SIM_ENTRY(zeExecutableGraphDestroyExt));
}

SIM_EXTENSIONS {
  SIM_BY_NAME(zeGraphCreateExp);
  SIM_BY_NAME(zeCommandListEndGraphCaptureExp);
  SIM_BY_NAME(zeCommandListInstantiateGraphExp);
#define SIM_UNCHANGED(stem) extensionFunctions()[#stem "Exp"] = reinterpret_cast<void*>(SIM_ENTRY(stem##Ext))
  SIM_UNCHANGED(zeGraphDestroy);
  SIM_UNCHANGED(zeGraphIsEmpty);
  SIM_UNCHANGED(zeGraphDumpContents);
  SIM_UNCHANGED(zeExecutableGraphDestroy);
  SIM_UNCHANGED(zeCommandListBeginGraphCapture);
  SIM_UNCHANGED(zeCommandListBeginCaptureIntoGraph);
  SIM_UNCHANGED(zeCommandListIsGraphCaptureEnabled);
  SIM_UNCHANGED(zeCommandListAppendGraph);
}

}  // namespace zescope::sim
