// The calls that close, execute and change regular lists, and that capture and replay graphs.

#include "tracer/hook.h"

namespace zescope::tracer {
namespace {

// From the first half of a call until the end of its second.
thread_local Submission submission;

void hookRegularLists() {
  TIMED(zeCommandListClose, kCall).before([](Tracer& t, auto list) { t.beforeClose(list); });
  HOOK(zeCommandListCreateCloneExp).after([](Tracer& t, auto list, auto clone) { t.addClone(*clone, list); });

  const auto before = [](Tracer& t, auto queue, uint32_t& count, ListHandle*& lists, auto&... rest) {
    if constexpr (std::is_same_v<decltype(queue), ListHandle>) t.beforeCommand(queue, dependenciesIn(rest...));
    if (!lists) return;
    t.beforeExecute(queue, {lists, count}, submission);
    lists = submission.lists.data();
    count = submission.lists.size();
  };
  const auto after = [](Tracer& t, bool succeeded, auto...) { t.afterExecute(submission, succeeded); };
  TIMED(zeCommandQueueExecuteCommandLists, kLaunch).around(before, after);
  TIMED(zeCommandListImmediateAppendCommandListsExp, kLaunch).around(before, after);
  TIMED(zeCommandListImmediateAppendCommandListsWithParameters, kLaunch).around(before, after);
}

void hookMutableLists() {
  HOOK(zeCommandListGetNextCommandIdExp).after([](Tracer& t, auto list, auto desc, auto id) {
    t.nameNextLaunch(list, *id, *desc);
  });
  HOOK(zeCommandListGetNextCommandIdWithKernelsExp).after([](Tracer& t, auto list, auto desc, auto, auto, auto id) {
    t.nameNextLaunch(list, *id, *desc);
  });

  const auto before = [](Tracer& t, auto list, auto...) { t.beforeChange(list); };
  HOOK(zeCommandListUpdateMutableCommandsExp).around(before, [](Tracer& t, bool succeeded, auto list, auto desc) {
    if (succeeded) t.changeSizes(list, static_cast<const Mutation*>(desc->pNext));
  });
  HOOK(zeCommandListUpdateMutableCommandKernelsExp)
      .around(before, [](Tracer& t, bool succeeded, auto list, uint32_t count, auto ids, auto kernels) {
        for (uint32_t index = 0; succeeded && index < count; index++) t.changeKernel(list, ids[index], kernels[index]);
      });
  HOOK(zeCommandListUpdateMutableCommandSignalEventExp)
      .around(before, [](Tracer& t, bool succeeded, auto list, auto id, auto event) {
        if (succeeded) t.changeSignal(list, id, event);
      });
}

void hookGraphs() {
  const auto begin = [](Tracer& t, auto list, auto) { t.beginCapture(list); };
  HOOK(zeCommandListBeginGraphCaptureExp).after(begin);
  HOOK(zeCommandListBeginGraphCaptureExt).after(begin);
  const auto beginInto = [](Tracer& t, auto list, auto graph, auto) {
    t.beginCapture(list);
    t.nameCapture(list, &graph);
  };
  HOOK(zeCommandListBeginCaptureIntoGraphExp).after(beginInto);
  HOOK(zeCommandListBeginCaptureIntoGraphExt).after(beginInto);
  const auto get = [](Tracer& t, auto list, auto graph) { t.nameCapture(list, graph); };
  HOOK(zeCommandListGetGraphExp).after(get);
  HOOK(zeCommandListGetGraphExt).after(get);
  HOOK(zeGraphPauseCaptureExt).after([](Tracer& t, auto graph) { t.pauseCapture(graph, true); });
  HOOK(zeGraphResumeCaptureExt).after([](Tracer& t, auto graph) { t.pauseCapture(graph, false); });
  HOOK(zeCommandListEndGraphCaptureExp).after([](Tracer& t, auto list, auto graph, auto) {
    t.endCapture(list, graph);
  });
  HOOK(zeCommandListEndGraphCaptureExt).after([](Tracer& t, auto list, auto, auto graph) {
    t.endCapture(list, graph);
  });

  TIMED(zeCommandListInstantiateGraphExp, kCall).after([](Tracer& t, auto graph, auto made, auto) {
    t.addExecutable(*made, graph);
  });
  TIMED(zeGraphInstantiateExt, kCall).after([](Tracer& t, auto graph, auto, auto made) {
    t.addExecutable(*made, graph);
  });
  const auto remove = [](Tracer& t, auto graph) { t.removeGraph(graph); };
  HOOK(zeGraphDestroyExp).before(remove);
  HOOK(zeGraphDestroyExt).before(remove);
  HOOK(zeExecutableGraphDestroyExp).before(remove);
  HOOK(zeExecutableGraphDestroyExt).before(remove);

  const auto before = [](Tracer& t, auto list, auto graph, auto&... rest) {
    t.beforeCommand(list, dependenciesIn(rest...));
    t.beforeReplay(list, graph, submission);
  };
  const auto after = [](Tracer& t, bool succeeded, auto list, auto...) { t.afterReplay(list, submission, succeeded); };
  TIMED(zeCommandListAppendGraphExp, kLaunch).around(before, after);
  TIMED(zeCommandListAppendGraphExt, kLaunch).around(before, after);
}

}  // namespace

void hookExecutions() {
  for (auto add : {hookRegularLists, hookMutableLists, hookGraphs}) add();
}

}  // namespace zescope::tracer
