import type { Series } from '../../shared/model/series.ts';
import type { Grid, TimelineIndex } from '../../shared/model/timeline.ts';
import { encodeFrame } from '../../shared/protocol/frame.ts';
import { bucketMessage } from './bucket-message.ts';
import type { TimelineSource } from './source.ts';

const seriesById = new WeakMap<Series[], Map<string, Series>>();

/** One source as it stands during one round of updates. Viewers that need the same buckets share their encoding. */
export class Snapshot {
  readonly index: TimelineIndex;
  readonly #frames = new Map<string, Uint8Array>();

  constructor(
    readonly name: string,
    readonly source: TimelineSource,
  ) {
    this.index = source.index();
  }

  series(id: string): Series | undefined {
    const { series } = this.index;
    if (!seriesById.has(series)) seriesById.set(series, new Map(series.map((one) => [one.id, one])));
    return seriesById.get(series)?.get(id);
  }

  frame(series: Series, grid: Grid): Uint8Array {
    const key = `${grid.level} ${grid.first} ${grid.length} ${series.id}`;
    const frame =
      this.#frames.get(key) ?? encodeFrame(bucketMessage(this.name, series, this.source.buckets(series.id, grid)));
    this.#frames.set(key, frame);
    return frame;
  }
}

/** Gives each source's snapshot, made when first asked for. */
export type Round = (source: string) => Snapshot;

export function beginRound(open: (source: string) => TimelineSource): Round {
  const snapshots = new Map<string, Snapshot>();
  return (name) => {
    const snapshot = snapshots.get(name) ?? new Snapshot(name, open(name));
    snapshots.set(name, snapshot);
    return snapshot;
  };
}
