import { getBuckets, getStatistics, getTimeline, keepSelection } from '../../../shared/api/timeline.ts';
import { gridFor } from '../../../shared/model/timeline.ts';
import { route, type Route } from '../../app/route.ts';
import { liveTimeline } from '../../live/live.ts';
import { timelineSource } from './sources.ts';

export const timelineRoutes: Route[] = [
  route(getTimeline, async ({ source }, { app }) => (await timelineSource(app, source)).index()),
  route(getBuckets, async ({ source, series, pixels, ...range }, { app }) => {
    const timeline = await timelineSource(app, source);
    const grid = gridFor(range, pixels);
    const buckets = Object.fromEntries(series.map((id) => [id, timeline.buckets(id, grid)]));
    return { buckets, ...timeline.annotations(range, 2 ** grid.level) };
  }),
  route(getStatistics, async ({ source, series, ...asked }, { app }) => {
    const timeline = await timelineSource(app, source);
    const range = timeline.widen?.(asked) ?? asked;
    const isAsAsked = range.startNs === asked.startNs && range.endNs === asked.endNs;
    const statistics = series.map((id) => timeline.statistics(id, range));
    return { range, statistics: statistics.map((figures) => ({ ...figures, exact: figures.exact && isAsAsked })) };
  }),
  route(keepSelection, ({ id, ...range }, { app, user }) => {
    app.get(liveTimeline).keep(JSON.stringify([user.name, id]), range);
    return {};
  }),
];
