import { getActivity, getExplanation, getFlows, searchSpans } from '../../../shared/api/explain.ts';
import type { SinkMessage } from '../../../shared/model/sink.ts';
import type { Flow } from '../../../shared/model/timeline.ts';
import { LIVE } from '../../../shared/protocol/messages.ts';
import { route, type Call, type Route } from '../../app/route.ts';
import { taskRunner, type Task } from '../../app/task-runner.ts';
import { liveTimeline } from '../../live/live.ts';
import { liveActivityTask, liveExplanationTask } from '../../live/trace-tasks.ts';
import { rangeOf } from '../../recordings/any-file.ts';
import { onFile } from '../../recordings/routes.ts';
import { activityTask, explanationTask, searchTask } from '../../recordings/tasks.ts';
import { ALL_TIME } from '../../storage/replay.ts';
import { inTurns } from './sources.ts';

/** It is brief, so cancelling it, which ends its process, would cost more than it saves. */
async function onLiveSpans<Input extends { messages: SinkMessage[] }, Output>(
  task: Task<Input, Output>,
  input: Input,
  { app }: Call,
): Promise<Output> {
  return input.messages.length === 0 ? task.work(input, {}) : app.get(taskRunner).run(task, input);
}

export const explainRoutes: Route[] = [
  route(getExplanation, async ({ source, ...ends }, call) => {
    if (source !== LIVE) return onFile(explanationTask, { id: source, ...ends }, call);
    const range = rangeOf(ends) ?? ALL_TIME;
    const { messages, sinceNs } = call.app.get(liveTimeline).spansToExplain(range);
    const input = { messages, ...range, startNs: sinceNs ?? range.startNs };
    return { ...(await onLiveSpans(liveExplanationTask, input, call)), sinceNs };
  }),
  route(getActivity, async ({ source, pixels, ...range }, call) => {
    if (source !== LIVE) return onFile(activityTask, { id: source, pixels, ...range }, call);
    const { messages, sinceNs } = call.app.get(liveTimeline).spansToExplain(range);
    return { gpus: await onLiveSpans(liveActivityTask, { messages, pixels, ...range }, call), sinceNs };
  }),
  route(searchSpans, ({ source, ...query }, call) =>
    source === LIVE ? call.app.get(liveTimeline).search(query) : onFile(searchTask, { id: source, ...query }, call),
  ),
  route(getFlows, async ({ source, track, ...range }, { app }) => {
    const read = inTurns(app, source);
    const flows: Flow[] = [];
    for (const correlation of await read((timeline) => timeline.correlations(track, range))) {
      const flow = await read((timeline) => timeline.flow(correlation));
      if (flow) flows.push(flow);
    }
    return { flows };
  }),
];
