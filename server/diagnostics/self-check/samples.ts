// Gathers what the live feed carries for one device.
import { seriesOf, type Series, type Table } from '../../../shared/model/series.ts';
import type { Gap } from '../../../shared/model/sink.ts';
import { feed } from '../../live/feed.ts';
import type { Subject } from './experiment.ts';

export interface Sample {
  /** On the host's clock. */
  endNs: number;
  durationNs: number;
  /** NaN where it is missing. */
  value: number;
}

export interface Sampled extends Series {
  samples: Sample[];
}

export interface Gathered {
  series: Sampled[];
  gaps: Gap[];
}

export const valuesOf = ({ samples }: Sampled): number[] =>
  samples.map(({ value }) => value).filter((value) => !Number.isNaN(value));

/** How much of a sample's interval lies between two times. */
export const overlapNs = ({ endNs, durationNs }: Sample, fromNs: number, toNs: number): number =>
  Math.max(0, Math.min(endNs, toNs) - Math.max(endNs - durationNs, fromNs));

/** Adds to the result of `work` the device's counters or telemetry that arrived meanwhile. */
export async function gathering<Result extends object>(
  { app, device }: Subject,
  kind: Table['kind'],
  work: () => Promise<Result>,
): Promise<Result & Gathered> {
  const live = app.get(feed);
  const series = new Map<string, Sampled>();
  const gaps: Gap[] = [];
  const unsubscribe = live.subscribe({
    append({ table: id, baseNs, endNs, durationNs, columns }) {
      const table = live.table(id);
      if (table?.device !== device.uuid || table.kind !== kind) return;
      for (const [column, described] of seriesOf(table).entries()) {
        const sampled = series.get(described.id) ?? { ...described, samples: [] };
        series.set(described.id, sampled);
        endNs.forEach((ns, row) => {
          const value = Number(columns[column][row]);
          sampled.samples.push({ endNs: Number(baseNs) + ns, durationNs: durationNs[row], value });
        });
      }
    },
    gap(gap) {
      if (gap.device === device.uuid && gap.kind === kind) gaps.push(gap);
    },
  });
  try {
    return { ...(await work()), series: [...series.values()], gaps };
  } finally {
    unsubscribe();
  }
}
