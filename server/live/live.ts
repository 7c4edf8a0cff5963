import { LRUCache } from 'lru-cache';
import { liveLimits } from '../../shared/base/limits.ts';
import { tableId, type Batch, type Table } from '../../shared/model/series.ts';
import type { Gap, Segment, Sink, SinkMessage, Span, SpanBatch } from '../../shared/model/sink.ts';
import {
  spanTrackId,
  type Annotations,
  type Buckets,
  type Flow,
  type Grid,
  type SeriesStatistics,
  type SpanTrack,
  type TimelineIndex,
  type TimeRange,
} from '../../shared/model/timeline.ts';
import type { Service } from '../app/app.ts';
import { nowNs } from '../system/clock.ts';
import { remember } from '../../shared/base/remember.ts';
import { Axis } from '../storage/axis.ts';
import type { ChunkFinder, Stream } from '../storage/chunk.ts';
import { Pyramids } from '../storage/pyramids.ts';
import type { Descents } from '../storage/reduce.ts';
import { replayAsOfNow } from '../storage/replay.ts';
import { SeriesCatalogue } from '../storage/series-catalogue.ts';
import { ChangeLog } from './change-log.ts';
import { feed } from './feed.ts';
import { memoryHistory, openHistory } from './history-file.ts';
import { History, isSaved } from './history.ts';
import { Ring } from './ring.ts';
import { Selections } from './selections.ts';
import { widen } from './widen.ts';
import type { Changes, TimelineSource } from '../storage/source.ts';
import { correlationsOf, flowOf } from '../storage/span-flows.ts';
import type { SpanMatches, SpanSearch } from '../../shared/trace/search.ts';

/** With the time that rows take to arrive and to fill a node, a killed server loses under 2 s. */
const COMMIT_INTERVAL_MS = 1000;
/** A live trace's spans are read for each explanation on the thread that serves viewers, so no more than this. */
const MAX_LIVE_SPANS = 10_000;
const MAX_SEARCHED_SPANS = 50_000;
/** What lies this far outside a range can still be the launch of work in it, or the end of a gap. */
const CONTEXT_NS = 1e9;
const MAX_GROWING_SPANS = 4096;
/** A table that has been silent this long, and for many periods, gives up its open chunks to the ring. */
const IDLE = { leastNs: 30e9, periods: 64 };

/** What the feed has carried: the newest at full rate in memory, and the rest as coarser history. */
export class LiveTimeline implements Sink, TimelineSource, Changes {
  readonly changes = this;
  revision = 0;
  readonly #history: History;
  readonly #ring: Ring;
  readonly #selections: Selections;
  readonly #axis: Axis;
  readonly #clock: () => bigint;
  readonly #pyramids: Pyramids;
  /** Making an id takes longer than finding a chunk does. */
  readonly #tableIds = new WeakMap<Table, string>();
  readonly #rowChanges = new Map<string, ChangeLog>();
  readonly #annotationChanges = { starts: new ChangeLog(), ends: new ChangeLog() };
  /** How each span that may still be growing was last sent. */
  readonly #growing = new LRUCache<string, TimeRange>({ max: MAX_GROWING_SPANS });
  #streams: Stream[];
  #madeCatalogue?: SeriesCatalogue;
  #spanTracks: SpanTrack[] = [];
  #trackIds = new Set<string>();

  constructor(history: History, memoryBytes: number, clock = nowNs) {
    this.#history = history;
    this.#selections = new Selections(memoryBytes);
    this.#ring = new Ring(memoryBytes, (stream, chunk) => {
      if (isSaved(stream.table, chunk.level) || !this.#selections.offer(stream, chunk)) chunk.release();
    });
    this.#axis = new Axis(history.wallOriginNs);
    this.#clock = clock;
    this.#streams = history.earlierStreams;
    this.#loadTracks();
    this.#pyramids = new Pyramids({
      live: true,
      queried: true,
      openStream: (table) => this.#openStream(table),
      onSealed: (stream, chunk) => {
        history.addChunk(stream, chunk);
        this.#ring.add(stream, chunk);
      },
    });
  }

  /** Where a reading of CLOCK_MONOTONIC_RAW lies on the axis. */
  place(clockNs: bigint): number {
    return this.#axis.place(clockNs);
  }

  segment(segment: Segment): void {
    const first = this.revision++ === 0;
    this.#axis.enter(segment);
    const endNs = this.place(segment.clockNs);
    this.#history.addSegment(segment, endNs);
    const startNs = this.#history.earlierStreams.reduce((latest, stream) => Math.max(latest, stream.endNs), -Infinity);
    if (!first || !Number.isFinite(startNs) || startNs >= endNs) return;
    const everywhere = { device: null, tile: null, group: null, kind: null };
    this.#history.addGap({ ...everywhere, startNs, endNs, reason: 'restart', message: 'The server was not running' });
  }

  declare(table: Table): void {
    this.#pyramids.declare(table);
  }

  append(batch: Batch): void {
    const baseNs = this.place(batch.baseNs);
    this.#pyramids.append(batch, baseNs);
    const earliestNs = batch.endNs.reduce((least, endNs) => Math.min(least, endNs), Infinity);
    this.#rowChanges.get(batch.table)?.add(++this.revision, baseNs + earliestNs);
  }

  span(span: Span): void {
    const placed = this.#axis.placeInterval(span);
    this.#history.addSpan(placed);
    this.#annotationChanged(placed);
    if (span.id !== undefined) {
      this.#annotationChanged(this.#growing.get(span.id) ?? { startNs: placed.startNs, endNs: placed.startNs });
      this.#growing.set(span.id, placed);
    }
    if (!this.#trackIds.has(spanTrackId(span))) this.#loadTracks();
  }

  spans(batch: SpanBatch): void {
    const baseNs = this.place(batch.baseNs);
    this.#history.addSpans(batch, baseNs);
    const earliest = (times: Float64Array): number => baseNs + times.reduce((a, b) => Math.min(a, b), Infinity);
    this.#annotationChanged({ startNs: earliest(batch.startNs), endNs: earliest(batch.endNs) });
    if (!batch.types.every((type) => this.#trackIds.has(spanTrackId(type)))) this.#loadTracks();
  }

  gap(gap: Gap): void {
    const placed = this.#axis.placeInterval(gap);
    this.#history.addGap(placed);
    this.#annotationChanged(placed);
  }

  index(): TimelineIndex {
    const endNs = this.place(this.#clock());
    const { wallOriginNs } = this.#axis;
    return {
      startNs: this.#catalogue.streams.reduce((least, stream) => Math.min(least, stream.startNs), endNs),
      endNs,
      wallOriginMs: wallOriginNs === null ? null : Number(wallOriginNs / 1000n) / 1000,
      series: this.#catalogue.series,
      spanTracks: this.#spanTracks,
    };
  }

  buckets(series: string, grid: Grid, descents?: Descents): Buckets {
    return this.#catalogue.buckets(series, grid, descents);
  }

  gridOfStatistics(series: string, range: TimeRange): Grid | undefined {
    return this.#catalogue.gridOfStatistics(series, range);
  }

  statistics(series: string, range: TimeRange, buckets?: Buckets): SeriesStatistics {
    return this.#catalogue.statistics(series, range, buckets);
  }

  widen(range: TimeRange): TimeRange {
    return widen(this.#find, this.#catalogue.streams, range);
  }

  /** Keeps the detail that a range still has. It replaces the earlier range of that id. */
  keep(id: string, range: TimeRange): void {
    this.#selections.select(id, range, this.place(this.#clock()));
  }

  annotations(range: TimeRange, resolutionNs: number): Annotations {
    const { spans } = this.#history;
    return { spans: spans.drawn(range, resolutionNs), gaps: spans.gaps(range, resolutionNs) };
  }

  search(query: SpanSearch): SpanMatches {
    const sinceNs = this.#history.spans.blocks.startOfLatest(
      { startNs: -Infinity, endNs: Infinity },
      MAX_SEARCHED_SPANS,
    );
    return { ...this.#history.spans.search(query, sinceNs), sinceNs };
  }

  correlations(track: string, range: TimeRange): number[] {
    return correlationsOf(this.#history.spans, track, range);
  }

  flow(correlation: number): Flow | undefined {
    return flowOf(this.#history.spans, correlation);
  }

  /** `sinceNs` is set if the range holds too many spans, so that these explain only its part from then on. */
  spansToExplain(range: TimeRange): { messages: SinkMessage[]; sinceNs?: number } {
    const { spans } = this.#history;
    const after = { startNs: range.endNs, endNs: range.endNs + CONTEXT_NS };
    const endNs = spans.blocks.startOfLatest(after, MAX_LIVE_SPANS / 2) === undefined ? after.endNs : range.endNs;
    const wanted = { startNs: range.startNs - CONTEXT_NS, endNs };
    const startNs = spans.blocks.startOfLatest(wanted, MAX_LIVE_SPANS) ?? wanted.startNs;
    const messages = [...spans.messages({ startNs, endNs })];
    return { messages, sinceNs: startNs > range.startNs ? startNs : undefined };
  }

  latestSpans(kind: Span['kind'], sinceNs: number, limit: number): Span<number>[] {
    return this.#history.spans.latest(kind, sinceNs, limit);
  }

  /** Lets the history pass its budget until `work` is done. */
  withoutPruning<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#history.readers++;
    return work().finally(() => this.#history.readers--);
  }

  /** See `replay`. A consumer that waits in between must do so `withoutPruning`. */
  messages(range: TimeRange): Generator<SinkMessage, number> {
    const { streams } = this.#catalogue;
    return replayAsOfNow(
      { wallOriginNs: this.#axis.wallOriginNs, streams, find: this.#find, spans: this.#history.spans },
      this.widen(range),
    );
  }

  rowsChanged(tables: string[], afterRevision: number): TimeRange {
    const changed = { startNs: Infinity, endNs: -Infinity };
    for (const table of tables) {
      changed.startNs = Math.min(
        changed.startNs,
        this.#rowChanges.get(table)?.earliestAfter(afterRevision) ?? Infinity,
      );
      changed.endNs = Math.max(changed.endNs, this.#pyramids.of(table)?.stream.endNs ?? -Infinity);
    }
    return changed;
  }

  annotationsChanged(afterRevision: number): TimeRange {
    const { starts, ends } = this.#annotationChanges;
    return { startNs: starts.earliestAfter(afterRevision), endNs: ends.earliestAfter(afterRevision) };
  }

  commit(): void {
    const presentNs = this.place(this.#clock());
    for (const pyramid of this.#pyramids.all()) {
      const { endNs, table } = pyramid.stream;
      if (presentNs - endNs > Math.max(IDLE.leastNs, IDLE.periods * (table.periodNs ?? 0))) pyramid.seal();
    }
    this.#selections.expire(presentNs);
    this.#history.commit(this.#pyramids.all());
  }

  finish(): void {
    for (const pyramid of this.#pyramids.all()) pyramid.seal();
    this.#history.commit([]);
    this.#history.close();
  }

  /** Made when it is needed, since a node of twelve tiles opens some fifty streams in a row. */
  get #catalogue(): SeriesCatalogue {
    return (this.#madeCatalogue ??= new SeriesCatalogue(this.#streams, this.#find));
  }

  readonly #find: ChunkFinder = (stream, level, rows) => {
    const pyramid = this.#pyramids.of(remember(this.#tableIds, stream.table, tableId));
    const open = pyramid?.stream === stream ? pyramid.open[level] : undefined;
    const memoryRow = this.#ring.firstRow(stream, level) ?? open?.firstRow ?? Infinity;
    const earlier = { firstRow: rows.firstRow, endRow: Math.min(rows.endRow, memoryRow) };
    const older = isSaved(stream.table, level) ? this.#history : this.#selections;
    return [
      ...(earlier.firstRow < earlier.endRow ? older.find(stream, level, earlier) : []),
      ...this.#ring.find(stream, level, rows),
      ...(open && open.firstRow < rows.endRow && open.endRow > rows.firstRow ? [open] : []),
    ];
  };

  #annotationChanged({ startNs, endNs }: TimeRange): void {
    this.#annotationChanges.starts.add(++this.revision, startNs);
    this.#annotationChanges.ends.add(this.revision, endNs);
  }

  #openStream(table: Table): Stream {
    const stream = { id: this.#streams.length, table, startNs: Infinity, endNs: -Infinity };
    this.#streams = [...this.#streams, stream];
    this.#madeCatalogue = undefined;
    if (!this.#rowChanges.has(tableId(table))) this.#rowChanges.set(tableId(table), new ChangeLog());
    return stream;
  }

  #loadTracks(): void {
    this.#history.flushTracks();
    this.#spanTracks = this.#history.spans.loadTracks().map(({ startNs, endNs, ...track }) => track);
    this.#trackIds = new Set(this.#spanTracks.map(({ id }) => id));
  }
}

/** Holds what the feed carries from the moment it is first asked for. */
export const liveTimeline: Service<LiveTimeline> = (app) => {
  const {
    mode,
    dataDir,
    historyBytes = liveLimits.historyBytes,
    liveMemoryBytes = liveLimits.memoryBytes,
  } = app.config;
  const db = mode === 'serve' ? openHistory(dataDir, app.log) : memoryHistory();
  const budgetBytes = db.memory ? Math.min(historyBytes, liveMemoryBytes / 4) : historyBytes;
  const live = new LiveTimeline(new History(db, budgetBytes, app.log), liveMemoryBytes);
  const unsubscribe = app.get(feed).subscribe(live);
  const timer = setInterval(() => live.commit(), COMMIT_INTERVAL_MS).unref();
  return Object.assign(live, {
    close() {
      clearInterval(timer);
      unsubscribe();
      live.finish();
    },
  });
};
