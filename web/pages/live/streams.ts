// What the running streams mean for the Live page.
import type { StreamInfo } from '../../../shared/api/metrics.ts';
import { findGroup, type Catalogue } from '../../../shared/counters/catalogue.ts';
import type { Pass, PlannedGroup } from '../../../shared/counters/plan.ts';

const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

function liveMetrics({ holders }: StreamInfo): string[] {
  return unique(holders.flatMap(({ live, metrics }) => (live ? metrics : [])));
}

export function hasSelection(streams: StreamInfo[], name?: string): boolean {
  return streams.some(({ holders }) => holders.some(({ live, owner }) => live && owner === name));
}

/** The counters that would ask for what is being streamed live, or failing that, for a recording or a program. */
export function countersOf(streams: StreamInfo[], catalogue: Catalogue): string[] {
  const anyLive = streams.some((stream) => liveMetrics(stream).length > 0);
  return unique(
    streams.flatMap((stream) => {
      const metrics = anyLive ? liveMetrics(stream) : unique(stream.holders.flatMap((holder) => holder.metrics));
      const isWhole = metrics.length >= (findGroup(catalogue, stream.group, 'time')?.metrics.length ?? Infinity);
      return isWhole ? stream.group : metrics;
    }),
  );
}

/** The pass whose metrics are all being streamed, from whichever groups; -1 if there is none. */
export function runningPass(passes: Pass[], streams: StreamInfo[]): number {
  const carries = (stream: StreamInfo, { device, tile }: PlannedGroup, metric: string): boolean =>
    stream.device === device &&
    (tile === null || stream.tile === null || stream.tile === tile) &&
    liveMetrics(stream).includes(metric);
  return passes.findIndex(({ groups }) =>
    groups.every((group) => group.metrics.every((metric) => streams.some((stream) => carries(stream, group, metric)))),
  );
}

/** The pass to stream after the counters have changed: the one that disturbs the running groups least. */
export function nearestPass(passes: Pass[], streams: StreamInfo[]): number {
  const kept = passes.map(
    ({ groups }) => groups.filter(({ name }) => streams.some(({ group }) => group === name)).length,
  );
  return Math.max(0, kept.indexOf(Math.max(...kept)));
}
