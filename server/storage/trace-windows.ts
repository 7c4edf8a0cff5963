// Reads a stored trace into the analysis' columns a window at a time, so that memory does not grow with its length.
import { firstWhere } from '../../shared/base/numbers.ts';
import { remember } from '../../shared/base/remember.ts';
import { isWork, spanRoles } from '../../shared/model/sink.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { TraceColumns, gpuKeyOf, hasNote, onTracks, where, type TraceType } from '../../shared/trace/columns.ts';
import { Correlated } from '../../shared/trace/correlated.ts';
import { NONE } from '../../shared/trace/layer.ts';
import { ONLY_WINDOW } from '../../shared/trace/find-facts.ts';
import type { Window } from '../../shared/trace/gpu-facts.ts';
import { overlaps } from './chunk.ts';
import { ALL_TIME } from './replay.ts';
import { SpanField, forEachTouching, type SpanBlock } from './span-block.ts';
import type { SpanReader } from './span-reader.ts';

/** A window is cut from slices of time, and has one more on each side as its context. */
const SLICING = { spansPerSlice: 4096, slicesPerWindow: 16 };
/** Slices are placed by this many of their spans. */
const SAMPLES_PER_SLICE = 16;
const MAX_REMEMBERED_TYPES = 2 ** 14;

/** By slice, where a GPU's work that starts in it begins and ends. */
type WorkBySlice = Record<keyof TimeRange, Float64Array>;

function merged(ranges: TimeRange[]): TimeRange[] {
  const apart: TimeRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.startNs - b.startNs)) {
    const last = apart.at(-1);
    if (last && overlaps(last, range)) last.endNs = Math.max(last.endNs, range.endNs);
    else apart.push({ ...range });
  }
  return apart;
}

export class TraceWindows {
  readonly columns = new TraceColumns();
  readonly #types = new Map<string, TraceType | undefined>();
  readonly #typesByBlock = new WeakMap<SpanBlock, (TraceType | undefined)[]>();
  #edges?: number[];

  constructor(
    readonly spans: SpanReader,
    readonly slicing = SLICING,
  ) {}

  /** Fills the columns with the spans that touch a range. */
  load(range: TimeRange): TraceColumns {
    this.columns.clear();
    this.#add([range], []);
    return this.columns;
  }

  *all(): Generator<Window, void, void> {
    const edges = this.edges();
    const [slices, { slicesPerWindow }] = [edges.length - 1, this.slicing];
    if (slices <= slicesPerWindow) {
      this.load(ALL_TIME);
      return yield ONLY_WINDOW;
    }
    const gpus = this.#workBySlice(edges);
    for (let first = 0; first < slices; first += slicesPerWindow) {
      const end = Math.min(first + slicesPerWindow, slices);
      const [before, after] = [Math.max(0, first - 1), Math.min(end + 1, slices)];
      const context = { startNs: edges[before], endNs: edges[after] };
      const neighbours = gpus.flatMap(({ startNs, endNs }) => {
        const lastBefore = (slice: number): number =>
          endNs.subarray(0, slice).reduce((a, b) => Math.max(a, b), -Infinity);
        const nextNs = startNs.subarray(after).find(Number.isFinite) ?? Infinity;
        // A gap is put down to one call only if that takes most of it, and so lies across its middle.
        return [lastBefore(before), (lastBefore(after) + nextNs) / 2, nextNs];
      });
      const moments = neighbours.filter(Number.isFinite).map((ns) => ({ startNs: ns, endNs: ns }));
      const ranges = merged([context, ...moments]);
      this.columns.clear();
      this.#add(ranges, []);
      this.#add(merged(this.#earlierLaunches()), ranges, 'host');
      yield { startNs: edges[first], endNs: edges[end], context };
    }
  }

  /** Those of the slices. It meets every type on the way, so the columns know all threads that launch before the first window. */
  edges(): number[] {
    if (this.#edges) return this.#edges;
    const stride = Math.ceil(this.slicing.spansPerSlice / SAMPLES_PER_SLICE);
    const sampled: number[] = [];
    let skip = 0;
    for (const block of this.spans.blocks.touching(ALL_TIME)) {
      this.#typesOf(block);
      for (; skip < block.length; skip += stride)
        sampled.push(block.records[skip * SpanField.size + SpanField.startNs]);
      skip -= block.length;
    }
    const inner = new Float64Array(sampled).sort().filter((_, at) => at > 0 && at % SAMPLES_PER_SLICE === 0);
    return (this.#edges = [-Infinity, ...new Set(inner), Infinity]);
  }

  #workBySlice(edges: number[]): WorkBySlice[] {
    const gpus = new Map<string, WorkBySlice>();
    const filled = (ns: number): Float64Array => new Float64Array(edges.length - 1).fill(ns);
    const byTrack = this.columns.tracks.map((track) =>
      isWork(track)
        ? remember(gpus, gpuKeyOf(track), () => ({ startNs: filled(Infinity), endNs: filled(-Infinity) }))
        : undefined,
    );
    let slice = 0;
    for (const block of this.spans.blocks.touching(ALL_TIME)) {
      const owners = this.#typesOf(block).map((type) => type && byTrack[type.track]);
      if (!owners.some(Boolean)) continue;
      const { records } = block;
      forEachTouching(block, ALL_TIME, (at) => {
        const gpu = owners[records[at + SpanField.type]];
        if (!gpu) return;
        const startNs = records[at + SpanField.startNs];
        if (startNs < edges[slice] || startNs >= edges[slice + 1])
          slice = firstWhere(0, edges.length, (edge) => edges[edge] > startNs) - 1;
        gpu.startNs[slice] = Math.min(gpu.startNs[slice], startNs);
        gpu.endNs[slice] = Math.max(gpu.endNs[slice], records[at + SpanField.endNs]);
      });
    }
    return [...gpus.values()];
  }

  /** Where the launches are of work that has none in the columns. A host can be any number of launches ahead. */
  #earlierLaunches(): TimeRange[] {
    const { columns } = this;
    const { correlation } = columns;
    const linked = where(columns.all(), (span) => correlation[span] > 0);
    const onHost = onTracks(columns, linked, ({ kind }) => kind === 'host');
    const linkedWork = onTracks(columns, linked, isWork);
    const present = new Correlated(correlation, onHost);
    const unlinked = where(linkedWork, (span) => present.first(correlation[span]) === NONE);
    const missing = new Correlated(correlation, unlinked);
    if (unlinked.length === 0) return [];
    const ranges: TimeRange[] = [];
    for (const block of this.spans.blocks.linking(Array.from(unlinked, (span) => correlation[span]))) {
      const isHost = this.#typesOf(block).map((type) => type && columns.tracks[type.track].kind === 'host');
      if (!isHost.some(Boolean)) continue;
      const [{ records }, range] = [block, { startNs: Infinity, endNs: -Infinity }];
      forEachTouching(block, ALL_TIME, (at) => {
        if (!isHost[records[at + SpanField.type]] || missing.first(records[at + SpanField.correlation]) === NONE)
          return;
        range.startNs = Math.min(range.startNs, records[at + SpanField.startNs]);
        range.endNs = Math.max(range.endNs, records[at + SpanField.endNs]);
      });
      if (range.startNs <= range.endNs) ranges.push(range);
    }
    return ranges;
  }

  /** Adds the spans that touch one of some ranges, which are apart and in order, and none of those `added` before. */
  #add(ranges: TimeRange[], added: TimeRange[], kind?: 'host'): void {
    const { columns } = this;
    ranges.forEach((range, position) => {
      const others = position > 0 ? [...added, ranges[position - 1]] : added;
      for (const block of this.spans.blocks.touching(range)) {
        const [{ records }, types] = [block, this.#typesOf(block)];
        forEachTouching(block, range, (at) => {
          const type = types[records[at + SpanField.type]];
          if (!type || (kind && columns.tracks[type.track].kind !== kind)) return;
          const startNs = records[at + SpanField.startNs];
          const endNs = records[at + SpanField.endNs];
          for (const other of others) if (endNs >= other.startNs && startNs <= other.endNs) return;
          columns.add(type, startNs, endNs, records[at + SpanField.correlation]);
        });
      }
    });
  }

  #typesOf(block: SpanBlock): (TraceType | undefined)[] {
    return remember(this.#typesByBlock, block, () => {
      if (this.#types.size > MAX_REMEMBERED_TYPES) this.#types.clear();
      const spelt = this.spans.spell(block);
      return block.types.map(({ track, name, role }, position) => {
        const kind = spelt.track(position)?.kind;
        const isDetailed = kind && hasNote({ kind, role: spanRoles[role - 1] });
        return remember(this.#types, `${track} ${name} ${role}${isDetailed ? block.details(position) : ''}`, () => {
          const type = spelt.type(position);
          return type && this.columns.typeOf({ ...type, details: isDetailed ? spelt.pattern(position) : undefined });
        });
      });
    });
  }
}
