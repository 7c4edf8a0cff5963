import { getBuckets, getStatistics, getTimeline } from '../../../shared/api/timeline.ts';
import { gridFor } from '../../../shared/model/timeline.ts';
import { route, type Route } from '../../app/route.ts';
import { timelineSource } from './sources.ts';

export const timelineRoutes: Route[] = [
  route(getTimeline, ({ source }, { app }) => timelineSource(app, source).index()),
  route(getBuckets, ({ source, series, pixels, ...range }, { app }) => {
    const timeline = timelineSource(app, source);
    const grid = gridFor(range, pixels);
    const buckets = Object.fromEntries(series.map((id) => [id, timeline.buckets(id, grid)]));
    return { buckets, ...timeline.annotations(range, 2 ** grid.level) };
  }),
  route(getStatistics, ({ source, series, ...range }, { app }) => {
    const timeline = timelineSource(app, source);
    return { statistics: series.map((id) => timeline.statistics(id, range)) };
  }),
];
