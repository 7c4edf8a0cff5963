import { getBuckets, getStatistics, getTimeline, keepSelection } from '../../../shared/api/timeline.ts';
import {
  gridFor,
  type Annotations,
  type Buckets,
  type Grid,
  type SeriesStatistics,
} from '../../../shared/model/timeline.ts';
import { route, type Route } from '../../app/route.ts';
import { liveTimeline } from '../../live/live.ts';
import { AnnotationReader } from './annotation-reader.ts';
import { joinParts, partsOf } from './grid-parts.ts';
import { inTurns, timelineSource } from './sources.ts';

async function bucketsInParts(read: ReturnType<typeof inTurns>, series: string, grid: Grid): Promise<Buckets> {
  const parts: Buckets[] = [];
  for (const part of partsOf(grid)) parts.push(await read((timeline) => timeline.buckets(series, part)));
  return joinParts(grid, parts);
}

export const timelineRoutes: Route[] = [
  route(getTimeline, async ({ source }, { app }) => (await timelineSource(app, source)).index()),
  route(getBuckets, async ({ source, series, pixels, ...range }, { app }) => {
    const read = inTurns(app, source);
    const grid = gridFor(range, pixels);
    const buckets: [string, Buckets][] = [];
    for (const id of series) buckets.push([id, await bucketsInParts(read, id, grid)]);
    const reader = new AnnotationReader(range, 2 ** grid.level);
    const slices: Annotations[] = [];
    while (!reader.isDone) slices.push(await read((timeline) => reader.next(timeline)));
    return {
      buckets: Object.fromEntries(buckets),
      spans: slices.flatMap(({ spans }) => spans),
      gaps: slices.flatMap(({ gaps }) => gaps),
    };
  }),
  route(getStatistics, async ({ source, series, ...asked }, { app }) => {
    const read = inTurns(app, source);
    const range = await read((timeline) => timeline.widen?.(asked) ?? asked);
    const isAsAsked = range.startNs === asked.startNs && range.endNs === asked.endNs;
    const statistics: SeriesStatistics[] = [];
    for (const id of series) {
      const grid = await read((timeline) => timeline.gridOfStatistics(id, range));
      const buckets = grid && (await bucketsInParts(read, id, grid));
      statistics.push(await read((timeline) => timeline.statistics(id, range, buckets)));
    }
    return { range, statistics: statistics.map((figures) => ({ ...figures, exact: figures.exact && isAsAsked })) };
  }),
  route(keepSelection, ({ id, ...range }, { app, user }) => {
    app.get(liveTimeline).keep(JSON.stringify([user.name, id]), range);
    return {};
  }),
];
