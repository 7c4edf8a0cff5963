// Reads a stored trace into the analysis' columns a window at a time, so that memory does not grow with its length.
import { remember } from '../../shared/base/remember.ts';
import { isWork, spanRoles } from '../../shared/model/sink.ts';
import type { SpanTrack, TimeRange } from '../../shared/model/timeline.ts';
import { TraceColumns, gpuKeyOf, hasNote, onTracks, type TraceType } from '../../shared/trace/columns.ts';
import { Correlated } from '../../shared/trace/correlated.ts';
import { NONE } from '../../shared/trace/layer.ts';
import { ONLY_WINDOW } from '../../shared/trace/find-facts.ts';
import type { Window } from '../../shared/trace/gpu-facts.ts';
import { overlaps } from './chunk.ts';
import { ALL_TIME } from './replay.ts';
import { SpanField, recordsOf, type SpanBlock } from './span-block.ts';
import type { SpanReader } from './span-reader.ts';
import { WorkExtents, type Neighbours, type Owners } from './work-extents.ts';

/** A window is cut from slices of time, and has one more on each side as its context. */
const SLICING = { spansPerSlice: 4096, slicesPerWindow: 16 };
/** Slices are placed by this many of their spans. */
const SAMPLES_PER_SLICE = 16;
const MAX_REMEMBERED_TYPES = 2 ** 14;
/** More than there are roles, and tracks, for keys that are numbers. */
const ROLE_KEYS = 16;
const TRACK_KEYS = 2 ** 22;

const LEFT_OUT: TraceType = { track: -1, name: 0, note: 0, readback: 0, role: 0 };

function merged(ranges: TimeRange[]): TimeRange[] {
  const apart: TimeRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.startNs - b.startNs)) {
    const last = apart.at(-1);
    if (last && overlaps(last, range)) last.endNs = Math.max(last.endNs, range.endNs);
    else apart.push({ ...range });
  }
  return apart;
}

/** Adds the records that touch the first of some ranges, and none of the others. Each range is a start and an end. */
function addTouching(columns: TraceColumns, records: Float64Array, types: TraceType[], ranges: Float64Array): void {
  for (let at = 0; at < records.length; at += SpanField.size) {
    const startNs = records[at + SpanField.startNs];
    const endNs = records[at + SpanField.endNs];
    const type = types[records[at + SpanField.type]];
    let isWanted = type !== LEFT_OUT && endNs >= ranges[0] && startNs <= ranges[1];
    for (let other = 2; other < ranges.length; other += 2)
      isWanted &&= endNs < ranges[other] || startNs > ranges[other + 1];
    if (isWanted) columns.add(type, startNs, endNs, records[at + SpanField.correlation]);
  }
}

/** Of the records of the marked types that have one of some correlations. */
function extentOfLinked(records: Float64Array, marks: Uint8Array, wanted: Correlated): TimeRange {
  const extent = { startNs: Infinity, endNs: -Infinity };
  for (let at = 0; at < records.length; at += SpanField.size) {
    if (!marks[records[at + SpanField.type]] || wanted.first(records[at + SpanField.correlation]) === NONE) continue;
    extent.startNs = Math.min(extent.startNs, records[at + SpanField.startNs]);
    extent.endNs = Math.max(extent.endNs, records[at + SpanField.endNs]);
  }
  return extent;
}

export class TraceWindows {
  readonly columns = new TraceColumns();
  /** By track, name and role, and then by the details that matter. */
  readonly #types = new Map<number, Map<string, TraceType>>();
  #typeCount = 0;
  readonly #typesByBlock = new WeakMap<SpanBlock, TraceType[]>();
  /** By track and role, the number of the GPU that such spans are work of, or -1. */
  readonly #owners = new Map<number, number>();
  readonly #gpus = new Map<string, number>();
  readonly #work = new WorkExtents();
  #edges?: number[];

  constructor(
    readonly spans: SpanReader,
    readonly slicing = SLICING,
  ) {}

  *all(): Generator<Window, void, void> {
    const edges = this.edges();
    const [slices, { slicesPerWindow }] = [edges.length - 1, this.slicing];
    if (slices <= slicesPerWindow) {
      this.columns.clear();
      this.#add([ALL_TIME], []);
      return yield ONLY_WINDOW;
    }
    for (let first = 0; first < slices; first += slicesPerWindow) {
      const end = Math.min(first + slicesPerWindow, slices);
      const context = { startNs: edges[Math.max(0, first - 1)], endNs: edges[Math.min(end + 1, slices)] };
      const [before, after] = [this.#workAround(context.startNs), this.#workAround(context.endNs)];
      // A gap is put down to one call only if that takes most of it, and so lies across its middle.
      const middles = after.startsNs.map((nextNs, gpu) => (after.endsNs[gpu] + nextNs) / 2);
      const neighbours = [...before.endsNs, ...middles, ...after.startsNs];
      const moments = neighbours.filter(Number.isFinite).map((ns) => ({ startNs: ns, endNs: ns }));
      const ranges = merged([context, ...moments]);
      this.columns.clear();
      this.#add(ranges, []);
      this.#add(merged(this.#earlierLaunches()), ranges, true);
      yield { startNs: edges[first], endNs: edges[end], context };
    }
  }

  /** Those of the slices. It meets every type on the way, so the columns know all threads that launch before the first window. */
  edges(): number[] {
    if (this.#edges) return this.#edges;
    const stride = Math.ceil(this.slicing.spansPerSlice / SAMPLES_PER_SLICE);
    const sampled: number[] = [];
    let skip = 0;
    for (const block of this.spans.blocks.passing(ALL_TIME)) {
      this.#work.add(block, this.#ownersOf(block));
      for (; skip < block.length; skip += stride)
        sampled.push(block.records[skip * SpanField.size + SpanField.startNs]);
      skip -= block.length;
    }
    const inner = new Float64Array(sampled).sort().filter((_, at) => at > 0 && at % SAMPLES_PER_SLICE === 0);
    const edges = [-Infinity, ...new Set(inner), Infinity];
    for (const page of this.spans.blocks.rows.touching(ALL_TIME, 0))
      this.#work.addBySlice(page, this.#ownersOf(page), edges);
    return (this.#edges = edges);
  }

  #workAround(ns: number): Neighbours {
    const touching = this.spans.blocks.touching({ startNs: ns, endNs: ns });
    return this.#work.around(ns, touching, (block) => this.#ownersOf(block));
  }

  /** The columns meet each track and role here. */
  #ownersOf(block: SpanBlock): Owners {
    const [{ types }, spelt] = [block, this.spans.spell(block)];
    const owners = new Int32Array(types.length);
    for (let type = 0; type < types.length; type++) {
      const key = types[type].track * ROLE_KEYS + types[type].role;
      if (!this.#owners.has(key)) this.#owners.set(key, this.#meet(spelt.track(type), types[type].role));
      owners[type] = this.#owners.get(key)!;
    }
    return owners;
  }

  #meet(stored: SpanTrack | undefined, role: number): number {
    if (!stored) return -1;
    const track = this.columns.tracks[this.columns.meet(stored, spanRoles[role - 1] ?? '')];
    return isWork(track) ? remember(this.#gpus, gpuKeyOf(track), () => this.#gpus.size) : -1;
  }

  /** Where the launches are of work that has none in the columns. A host can be any number of launches ahead. */
  #earlierLaunches(): TimeRange[] {
    const { columns } = this;
    const { correlation } = columns;
    const all = columns.all();
    const present = new Correlated(
      columns,
      onTracks(columns, all, ({ kind }) => kind === 'host'),
    );
    const unlinked = Int32Array.from(present.lacking(onTracks(columns, all, isWork)));
    if (unlinked.length === 0) return [];
    const missing = new Correlated(columns, unlinked);
    const ranges: TimeRange[] = [];
    for (const block of this.spans.blocks.linking(Array.from(unlinked, (span) => correlation[span]))) {
      const isHost = Uint8Array.from(this.#typesOf(block), (type) => Number(this.#isOnHost(type)));
      if (!isHost.includes(1)) continue;
      const range = extentOfLinked(recordsOf(block), isHost, missing);
      if (range.startNs <= range.endNs) ranges.push(range);
    }
    return ranges;
  }

  /** Adds the spans that touch one of some ranges, which are apart and in order, and none of those `added` before. */
  #add(ranges: TimeRange[], added: TimeRange[], onlyHost = false): void {
    const { blocks } = this.spans;
    ranges.forEach((range, position) => {
      const others = position > 0 ? [...added, ranges[position - 1]] : added;
      const bounds = new Float64Array([range, ...others].flatMap(({ startNs, endNs }) => [startNs, endNs]));
      for (const block of range.startNs === range.endNs ? blocks.touching(range) : blocks.passing(range)) {
        const all = this.#typesOf(block);
        const types = onlyHost ? Array.from(all, (type) => (this.#isOnHost(type) ? type : LEFT_OUT)) : all;
        if (types.some((type) => type !== LEFT_OUT)) addTouching(this.columns, recordsOf(block), types, bounds);
      }
    });
  }

  #isOnHost(type: TraceType): boolean {
    return type !== LEFT_OUT && this.columns.tracks[type.track].kind === 'host';
  }

  #typesOf(block: SpanBlock): TraceType[] {
    return remember(this.#typesByBlock, block, () => {
      if (this.#typeCount > MAX_REMEMBERED_TYPES) {
        this.#types.clear();
        this.#typeCount = 0;
      }
      const spelt = this.spans.spell(block);
      return Array.from(block.types, ({ track, name, role }, position) => {
        const kind = spelt.track(position)?.kind;
        const isDetailed = kind && hasNote({ kind, role: spanRoles[role - 1] });
        const key = (name * TRACK_KEYS + track) * ROLE_KEYS + role;
        const byDetails = remember(this.#types, key, () => new Map<string, TraceType>());
        return remember(byDetails, isDetailed ? block.details(position) : '', () => {
          const type = spelt.type(position);
          this.#typeCount++;
          if (!type) return LEFT_OUT;
          return this.columns.typeOf({ ...type, details: isDetailed ? spelt.pattern(position) : undefined });
        });
      });
    });
  }
}
