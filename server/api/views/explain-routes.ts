import { getActivity, getExplanation, getFlows, searchSpans } from '../../../shared/api/explain.ts';
import { LIVE } from '../../../shared/protocol/messages.ts';
import { activityOf } from '../../../shared/trace/activity.ts';
import { explainRange } from '../../../shared/trace/explain.ts';
import { route, type Route } from '../../app/route.ts';
import { liveTimeline } from '../../live/live.ts';
import { rangeOf } from '../../recordings/any-file.ts';
import { library } from '../../recordings/library.ts';
import { onFile } from '../../recordings/routes.ts';
import { activityTask, explanationTask, searchTask } from '../../recordings/tasks.ts';
import { ALL_TIME } from '../../storage/replay.ts';

export const explainRoutes: Route[] = [
  route(getExplanation, ({ source, ...ends }, call) => {
    if (source !== LIVE) return onFile(explanationTask, { id: source, ...ends }, call);
    const range = rangeOf(ends) ?? ALL_TIME;
    const { facts, sinceNs } = call.app.get(liveTimeline).facts(range);
    return { ...explainRange(facts, { ...range, startNs: sinceNs ?? range.startNs }), sinceNs };
  }),
  route(getActivity, ({ source, pixels, ...range }, call) => {
    if (source !== LIVE) return onFile(activityTask, { id: source, pixels, ...range }, call);
    const { facts, sinceNs } = call.app.get(liveTimeline).facts(range);
    return { gpus: activityOf(facts, range, pixels), sinceNs };
  }),
  route(searchSpans, ({ source, ...query }, call) =>
    source === LIVE ? call.app.get(liveTimeline).search(query) : onFile(searchTask, { id: source, ...query }, call),
  ),
  route(getFlows, async ({ source, track, ...range }, { app }) => ({
    flows:
      source === LIVE
        ? app.get(liveTimeline).flows(track, range)
        : await app.get(library).read(source, ({ timeline }) => timeline.flows(track, range)),
  })),
];
