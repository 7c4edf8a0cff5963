// Each kernel's share of a timeline's counters. It is found slice by slice, and a finished trace keeps the sums.
import { clamp } from '../../shared/base/numbers.ts';
import type { Batch, Table } from '../../shared/model/series.ts';
import { isWork, type Span } from '../../shared/model/sink.ts';
import type { SpanTrack, TimeRange } from '../../shared/model/timeline.ts';
import { MEMORY_OF } from '../../shared/recordings/memory.ts';
import type { CodeFacts } from '../../shared/verdict/evidence.ts';
import { attribute, type Launch, type Share } from './attribution.ts';
import { overlaps, type ChunkFinder, type Stream } from './chunk.ts';
import { ALL_TIME, replayStream } from './replay.ts';
import { Shares } from './shares.ts';
import { SpanField, forEachTouching } from './span-block.ts';
import type { SpanReader } from './span-reader.ts';
import { SumTree, SumTreeWriter, type Node, type TraceParts } from './sum-tree.ts';
import type { TraceWindows } from './trace-windows.ts';

/** A slice has at most this many slices of spans, and about this many rows of a table. */
const SLICE = { ofSpans: 4, rows: 2 ** 13 };
const MAX_SLICES_OF_ROWS = 4096;

function codeOf({ kind, details = {} }: Span<number>): CodeFacts | undefined {
  const { simd: simdWidth, registers, spillBytes, privateBytes, slmBytes: localBytes } = details;
  const facts = Object.entries({ simdWidth, registers, spillBytes, privateBytes, localBytes });
  return kind === 'kernel' ? Object.fromEntries(facts.filter(([, value]) => typeof value === 'number')) : undefined;
}

const sees = (table: Table, track: SpanTrack): boolean =>
  isWork(track) && track.device === table.device && (track.tile === null || (table.tile ?? track.tile) === track.tile);

/** Its rows that end in a slice, without the slice's own end. */
function rowsIn(batch: Batch, slice: TimeRange): Batch {
  const count = batch.endNs.findLastIndex((ns) => ns < slice.endNs) + 1;
  return { ...batch, endNs: batch.endNs.subarray(0, count) };
}

export class KernelShares {
  readonly #streams: Stream[];
  readonly #find: ChunkFinder;
  readonly #spans: SpanReader;
  readonly #windows: TraceWindows;

  constructor(streams: Stream[], find: ChunkFinder, windows: TraceWindows, tracks: SpanTrack[]) {
    const isCounters = ({ kind, group }: Table): boolean => kind === 'counters' && !group.startsWith(MEMORY_OF);
    this.#streams = streams.filter(
      ({ table, startNs, endNs }) =>
        startNs <= endNs && isCounters(table) && tracks.some((track) => sees(table, track)),
    );
    this.#find = find;
    this.#spans = windows.spans;
    this.#windows = windows;
  }

  /** Gives the id of its tree's index. */
  store(parts: TraceParts): number {
    const tree = new SumTreeWriter<Shares>(parts, 'shares', {
      empty: () => new Shares(),
      merge: (into, more) => into.merge(more),
      encode: (shares) => ({ data: Buffer.from(JSON.stringify(shares)), recordBytes: 1, extent: shares }),
    });
    for (const slice of this.#slices()) {
      const shares = this.#share(slice, ALL_TIME);
      if (shares.byName.size > 0) tree.add(shares);
    }
    return tree.finish();
  }

  /** A launch that crosses an edge of the range counts with the part inside. `stored` is of a finished trace. */
  within(range: TimeRange, stored?: { parts: TraceParts; sharesId: number }): Map<string, Share> {
    const all = new Shares();
    if (stored) {
      const read = ({ id }: Node): Shares => Shares.parse(Buffer.from(stored.parts.read(id, 1)).toString());
      for (const { node, isInside } of new SumTree(stored.parts, stored.sharesId).cover(range))
        all.merge(isInside ? read(node) : this.#share(read(node).slice, range));
    } else {
      for (const slice of this.#slices()) if (slice.endNs > range.startNs) all.merge(this.#share(slice, range));
    }
    return all.byName;
  }

  #slices(): TimeRange[] {
    if (this.#streams.length === 0) return [];
    const edges = this.#windows.edges().filter((ns, at) => at % SLICE.ofSpans === 0 && Number.isFinite(ns));
    const fromNs = Math.min(...this.#streams.map(({ startNs }) => startNs));
    const lengthNs = Math.max(...this.#streams.map(({ endNs }) => endNs)) - fromNs;
    const periodNs = Math.min(...this.#streams.map(({ table }) => table.periodNs ?? Infinity));
    const count = clamp(Math.ceil(lengthNs / periodNs / SLICE.rows), 1, MAX_SLICES_OF_ROWS);
    for (let slice = 1; slice < count; slice++) edges.push(fromNs + (lengthNs * slice) / count);
    const all = [ALL_TIME.startNs, ...new Set(new Float64Array(edges).sort()), ALL_TIME.endNs];
    return all.slice(1).map((endNs, at) => ({ startNs: all[at], endNs }));
  }

  #share(slice: TimeRange, range: TimeRange): Shares {
    const shares = new Shares(slice);
    for (const stream of this.#streams.filter((each) => overlaps(each, slice))) {
      for (const message of replayStream(this.#find, stream, slice)) {
        if (message.method !== 'append') continue;
        const batch = rowsIn(message.value, slice);
        const covered = { startNs: Infinity, endNs: -Infinity };
        batch.endNs.forEach((endNs, row) => {
          covered.startNs = Math.min(covered.startNs, endNs - batch.durationNs[row]);
          covered.endNs = Math.max(covered.endNs, endNs);
        });
        if (!overlaps(covered, range)) continue;
        shares.cover(covered);
        attribute(stream.table, batch, this.#launches(stream.table, covered, range, shares));
      }
    }
    return shares;
  }

  /** Those that a table sees in the time that it covers, cut to a range, in time order. */
  #launches(table: Table, covered: TimeRange, range: TimeRange, shares: Shares): Launch[] {
    const wanted = { startNs: Math.max(covered.startNs, range.startNs), endNs: Math.min(covered.endNs, range.endNs) };
    const launches: Launch[] = [];
    for (const block of this.#spans.blocks.touching(wanted)) {
      const spelt = this.#spans.spell(block);
      const isSeen = block.types.map((_, type) => spelt.track(type) !== undefined && sees(table, spelt.track(type)!));
      if (!isSeen.includes(true)) continue;
      const [{ records }, byType] = [block, [] as (Share | undefined)[]];
      const shareAt = (at: number): Share | undefined => {
        const name = spelt.type(records[at + SpanField.type])?.name;
        return name === undefined ? undefined : shares.of(name, () => codeOf(spelt.span(at)!));
      };
      forEachTouching(block, wanted, (at) => {
        const type = records[at + SpanField.type];
        const share = isSeen[type] && (byType[type] ??= shareAt(at));
        if (!share) return;
        const startNs = Math.max(records[at + SpanField.startNs], range.startNs);
        launches.push({ startNs, endNs: Math.min(records[at + SpanField.endNs], range.endNs), share });
      });
    }
    return launches.sort((a, b) => a.startNs - b.startNs);
  }
}
