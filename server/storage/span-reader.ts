import type { Database, Statement } from 'better-sqlite3';
import { firstWhere } from '../../shared/base/numbers.ts';
import { remember } from '../../shared/base/remember.ts';
import type { Gap, SinkMessage, Span } from '../../shared/model/sink.ts';
import { spanTrackId, type SpanTrack, type TimeRange, type TrackSpan } from '../../shared/model/timeline.ts';
import { nameMatcher, type SpanMatches, type SpanSearch } from '../../shared/trace/search.ts';
import { gapDescription, readDescription, trackDescription } from './descriptions.ts';
import { ALL_TIME } from './replay.ts';
import { SpanField, forEachTouching, type SpanBlock } from './span-block.ts';
import { SpanBlocks } from './span-blocks.ts';
import { CELL_SCALES } from './span-scales.ts';
import { SpeltBlock, type SpanTotal } from './spelt-block.ts';
import type { Filling } from './span-filling.ts';
import { prepareAll } from './statements.ts';

export type { SpanTotal };

const MAX_LINKED = 1000;
const PAGE_MATCHES = 100;

const statements = {
  tracks: 'SELECT id, description, start_ns AS startNs, end_ns AS endNs FROM tracks ORDER BY id',
  name: 'SELECT name FROM names WHERE id = ?',
  names: 'SELECT id, name FROM names',
  gaps: `SELECT start_ns AS startNs, end_ns AS endNs, description FROM gaps
    WHERE end_ns >= ? AND start_ns <= ? ORDER BY start_ns`,
};

/** Spans of one track that start in the same stretch of time, and the record of the earliest. */
interface Crowd extends TimeRange {
  count: number;
  block: SpeltBlock;
  at: number;
}

export const outermostFirst = (a: TimeRange, b: TimeRange): number => a.startNs - b.startNs || b.endNs - a.endNs;

export class SpanReader {
  readonly blocks: SpanBlocks;
  readonly #sql: Record<keyof typeof statements, Statement>;
  #tracks = new Map<number, SpanTrack>();

  constructor(db: Database, filling?: () => Filling[]) {
    this.blocks = new SpanBlocks(db, filling);
    this.#sql = prepareAll(db, statements);
    this.#sql.name.pluck();
  }

  /** Reads the tracks afresh. Spans of tracks that came later are not seen until this is called again. */
  loadTracks(): (SpanTrack & TimeRange)[] {
    const rows = this.#sql.tracks.all() as ({ id: number; description: string } & TimeRange)[];
    this.blocks.forget();
    this.#tracks = new Map();
    return rows.map(({ id, description, ...extent }) => {
      const described = readDescription(trackDescription, description);
      const track = { id: spanTrackId(described), ...described };
      this.#tracks.set(id, track);
      return { ...track, ...extent };
    });
  }

  spell(block: SpanBlock): SpeltBlock {
    return new SpeltBlock(block, this.#tracks, (id) => this.#sql.name.get(id) as string | undefined);
  }

  /** Every span that touches the range, as calls for a sink. Blocks that are written later play no part. */
  messages(range: TimeRange): Generator<SinkMessage> {
    const [blocks, spell] = [this.blocks.touching(range), (block: SpanBlock): SpeltBlock => this.spell(block)];
    return (function* () {
      for (const block of blocks) yield* spell(block).messages(range);
    })();
  }

  track(id: string): SpanTrack | undefined {
    return this.#tracks.get(this.#rowOf(id));
  }

  /** The other threads of a host thread's process. */
  siblingsOf(id: string): string[] {
    const own = this.track(id);
    return [...this.#tracks.values()]
      .filter(
        (other) => other !== own && other.kind === 'host' && other.device === own?.device && other.rank === own.rank,
      )
      .map((other) => other.id);
  }

  /** Of a track's spans that start in the range. */
  correlationsIn(id: string, range: TimeRange, limit: number): number[] {
    const [track, found] = [this.#rowOf(id), [] as number[]];
    for (const block of this.blocks.touching(range)) {
      const { records, types } = block;
      forEachTouching(block, range, (at) => {
        const isOwn = types[records[at + SpanField.type]].track === track;
        if (isOwn && records[at + SpanField.correlation] > 0 && records[at + SpanField.startNs] >= range.startNs)
          found.push(records[at + SpanField.correlation]);
      });
      if (found.length >= limit) break;
    }
    return found.slice(0, limit);
  }

  linked(correlation: number): TrackSpan[] {
    const isLinked = ({ records }: SpanBlock, at: number): boolean =>
      records[at + SpanField.correlation] === correlation;
    return this.#find(this.blocks.linking([correlation]), ALL_TIME, isLinked).slice(0, MAX_LINKED);
  }

  /** A track's spans that are open at a time. */
  around(id: string, ns: number): TrackSpan[] {
    const [track, moment] = [this.#rowOf(id), { startNs: ns, endNs: ns }];
    const isOwn = ({ records, types }: SpanBlock, at: number): boolean =>
      types[records[at + SpanField.type]].track === track;
    return this.#find(this.blocks.touching(moment), moment, isOwn);
  }

  /** Among the spans that start from `sinceNs` on. The match after the last is the first. */
  search({ text, fromNs = -Infinity, position: wanted }: SpanSearch, sinceNs = -Infinity): SpanMatches {
    const matches = nameMatcher(text);
    const names = this.#sql.names.all() as { id: number; name: string }[];
    const ids = new Set(names.filter(({ name }) => matches(name)).map(({ id }) => id));
    const isMatchFrom =
      (startNs: number) =>
      ({ records, types }: SpanBlock, at: number): boolean =>
        records[at + SpanField.startNs] >= startNs && ids.has(types[records[at + SpanField.type]].name);

    const [range, isMatch, found] = [{ startNs: sinceNs, endNs: Infinity }, isMatchFrom(sinceNs), [] as number[]];
    for (const block of ids.size > 0 ? this.blocks.touching(range) : []) {
      if (!block.types.some(({ name }) => ids.has(name))) continue;
      forEachTouching(block, range, (at) => isMatch(block, at) && found.push(block.records[at + SpanField.startNs]));
    }
    const starts = new Float64Array(found).sort();
    const total = starts.length;
    if (total === 0) return { total, position: 0, first: 0, spans: [] };
    const countBefore = (ns: number): number => firstWhere(0, total, (at) => starts[at] >= ns);
    const position = (wanted ?? countBefore(fromNs)) % total;
    const first = position - (position % PAGE_MATCHES);
    const page = { startNs: starts[first], endNs: starts[Math.min(first + PAGE_MATCHES, total) - 1] };
    const spans = this.#find(this.blocks.touching(page), page, isMatchFrom(page.startNs)).sort(outermostFirst);
    const skipped = first - countBefore(page.startNs);
    return { total, position, first, spans: spans.slice(skipped, skipped + PAGE_MATCHES) };
  }

  /** The newest spans of a kind that have ids, as episodes and alerts do, each by itself. */
  latest(kind: Span['kind'], sinceNs: number, limit: number): Span<number>[] {
    const found = this.#find([this.blocks.rows.latest(kind, sinceNs, limit)], ALL_TIME, () => true);
    return found.map(({ track, count, ...span }) => span);
  }

  /** The spans that touch the range, added up. One name may have several totals. */
  *totals(range: TimeRange): Generator<SpanTotal> {
    for (const block of this.blocks.touching(range)) yield* this.spell(block).totals(range);
  }

  /** Spans shorter than the resolution are merged with those of their track that start in the same step of it. */
  drawn(range: TimeRange, resolutionNs: number): TrackSpan[] {
    const found: Crowd[] = [];
    const byTrack = new Map<number, Map<number, Crowd>>();
    for (const stored of this.blocks.touching(
      range,
      CELL_SCALES.findLast((scale) => 2 ** scale <= resolutionNs),
    )) {
      const [block, { records }] = [this.spell(stored), stored];
      const crowds = stored.types.map(({ track }) => remember(byTrack, track, () => new Map<number, Crowd>()));
      forEachTouching(stored, range, (at) => {
        const count = records[at + SpanField.count];
        const startNs = records[at + SpanField.startNs];
        const endNs = records[at + SpanField.endNs];
        const isShort = count > 1 || endNs - startNs < resolutionNs;
        const step = Math.floor(startNs / resolutionNs);
        const other = isShort ? crowds[records[at + SpanField.type]].get(step) : undefined;
        if (other) {
          other.count += count;
          if (startNs < other.startNs) Object.assign(other, { startNs, block, at });
          if (endNs > other.endNs) other.endNs = endNs;
        } else {
          found.push({ startNs, endNs, count, block, at });
          if (isShort) crowds[records[at + SpanField.type]].set(step, found[found.length - 1]);
        }
      });
    }
    return found
      .sort(outermostFirst)
      .map(({ block, at, count, endNs }) => block.span(at, count, endNs))
      .filter((span) => span !== undefined);
  }

  /** Gaps of one location and reason that lie within the resolution of each other are merged. */
  gaps(range: TimeRange, resolutionNs = 0): Gap<number>[] {
    const gaps: Gap<number>[] = [];
    const latest = new Map<string, Gap<number>>();
    for (const row of this.#sql.gaps.all(range.startNs, range.endNs) as ({ description: string } & TimeRange)[]) {
      const gap = { ...readDescription(gapDescription, row.description), startNs: row.startNs, endNs: row.endNs };
      const key = JSON.stringify([gap.device, gap.tile, gap.group, gap.kind, gap.reason]);
      const previous = latest.get(key);
      // Merging stays within a cell, so that a view read in slices loses no gap at their edges.
      const isInCell =
        previous && Math.floor(gap.startNs / resolutionNs) === Math.floor(previous.startNs / resolutionNs);
      if (isInCell && gap.endNs - previous.startNs < resolutionNs) {
        previous.endNs = Math.max(previous.endNs, gap.endNs);
        if (gap.lostRows) previous.lostRows = (previous.lostRows ?? 0) + gap.lostRows;
      } else {
        gaps.push(gap);
        latest.set(key, gap);
      }
    }
    return gaps;
  }

  #rowOf(track: string): number {
    for (const [row, { id }] of this.#tracks) if (id === track) return row;
    return 0;
  }

  #find(
    blocks: Iterable<SpanBlock>,
    range: TimeRange,
    isWanted: (block: SpanBlock, at: number) => boolean,
  ): TrackSpan[] {
    const found: TrackSpan[] = [];
    for (const block of blocks) {
      const spelt = this.spell(block);
      forEachTouching(block, range, (at) => {
        const span = isWanted(block, at) && spelt.span(at);
        if (span) found.push(span);
      });
    }
    return found;
  }
}
