import type { Database, Statement } from 'better-sqlite3';
import type { Table } from '../../shared/model/series.ts';
import { isEpisode, deliver, type Gap, type Sink, type SinkMessage } from '../../shared/model/sink.ts';
import type {
  Annotations,
  Buckets,
  Flow,
  Grid,
  SeriesStatistics,
  TimelineIndex,
  TimeRange,
} from '../../shared/model/timeline.ts';
import type { Tally } from '../../shared/recordings/tally.ts';
import type { TraceFacts } from '../../shared/trace/facts.ts';
import { factsOf } from '../../shared/trace/find-facts.ts';
import type { SpanMatches, SpanSearch } from '../../shared/trace/search.ts';
import { sumsOf } from '../../shared/trace/sums.ts';
import type { TimelineSource } from './source.ts';
import { readWallOrigin } from './axis.ts';
import { ChunkTable } from './chunk-table.ts';
import type { ChunkFinder } from './chunk.ts';
import { episodesWithin } from './episode-totals.ts';
import { ALL_TIME, replay, replayStream } from './replay.ts';
import { SeriesCatalogue, extentOf } from './series-catalogue.ts';
import { SpanReader, type SpanTotal } from './span-reader.ts';
import { extentOfRows, tallyColumn } from './tally.ts';
import { correlationsOf, flowOf } from './span-flows.ts';
import { StoredFacts, writeTraceBlocks } from './trace-blocks.ts';
import type { Share } from './attribution.ts';
import { KernelShares } from './kernel-shares.ts';
import { Energy } from './energy.ts';
import { TraceParts } from './sum-tree.ts';
import { TraceWindows } from './trace-windows.ts';

interface Contents {
  version: unknown;
  wallOriginNs: bigint | null;
  catalogue: SeriesCatalogue;
  index: TimelineIndex;
  windows: TraceWindows;
  /** Each is made when it is first needed. */
  storedFacts?: StoredFacts;
  energy?: Energy;
}

/** Takes a timeline as totals, which its levels can give without reading most of its rows. */
export interface TotalsSink {
  /** Is told of a table's rows and the time that they cover, and gives the tally for each column. */
  rows(table: Table, extent: TimeRange): Tally[];
  spanTotal(total: SpanTotal): void;
  gaps(gaps: Gap<number>[]): void;
}

/** Reads what a TimelineWriter wrote, or is writing through another connection. */
export class TimelineReader implements TimelineSource {
  readonly #db: Database;
  readonly #chunks: ChunkTable;
  readonly #spans: SpanReader;
  readonly #version: Statement;
  readonly #find: ChunkFinder = (stream, level, rows) => this.#chunks.find(stream, level, rows);
  #contents?: Contents;

  constructor(db: Database, options?: { readsOnce: boolean }) {
    this.#db = db;
    this.#chunks = new ChunkTable(db, options);
    this.#spans = new SpanReader(db);
    this.#version = db.prepare('PRAGMA data_version').pluck();
  }

  index(): TimelineIndex {
    return this.#read(({ index }) => index);
  }

  buckets(series: string, grid: Grid): Buckets {
    return this.#read(({ catalogue }) => catalogue.buckets(series, grid));
  }

  gridOfStatistics(series: string, range: TimeRange): Grid | undefined {
    return this.#read(({ catalogue }) => catalogue.gridOfStatistics(series, range));
  }

  statistics(series: string, range: TimeRange = ALL_TIME, buckets?: Buckets): SeriesStatistics {
    return this.#read(({ catalogue }) => catalogue.statistics(series, range, buckets));
  }

  annotations(range: TimeRange, resolutionNs: number): Annotations {
    return this.#read(() => ({
      spans: this.#spans.drawn(range, resolutionNs),
      gaps: this.#spans.gaps(range, resolutionNs),
    }));
  }

  wallOriginNs(): bigint | null {
    return this.#read(({ wallOriginNs }) => wallOriginNs);
  }

  search(query: SpanSearch): SpanMatches {
    return this.#read(() => this.#spans.search(query));
  }

  correlations(track: string, range: TimeRange): number[] {
    return this.#read(() => correlationsOf(this.#spans, track, range));
  }

  flow(correlation: number): Flow | undefined {
    return this.#read(() => flowOf(this.#spans, correlation));
  }

  /** Whether it is a finished trace, whose totals are known without reading its spans. */
  hasSums(): boolean {
    return this.#storedFacts() !== undefined;
  }

  /** By name. A launch that crosses an edge of the range counts with the part inside. */
  kernelShares(range: TimeRange): Map<string, Share> {
    return this.#kernelShares().within(range, this.#storedFacts());
  }

  /** For a file that has not stored them, this reads every span. */
  facts(): TraceFacts {
    const stored = this.#storedFacts();
    if (stored) return stored;
    const windows = this.#read((contents) => contents.windows);
    return factsOf(windows.columns, () => (this.#isTrace() ? windows.all() : []));
  }

  energy(): Energy {
    return this.#read((contents) => (contents.energy ??= new Energy(this)));
  }

  /** For the writer of a timeline that is complete. */
  storeSums(onWritten?: () => void): void {
    if (!this.#isTrace()) return;
    const parts = new TraceParts(this.#db, onWritten);
    writeTraceBlocks(parts, this.#kernelShares().store(parts), this.facts(), this.energy().joulesOf);
  }

  /** Everything in a range, a chunk at a time, for a consumer that must wait between messages. */
  messages(range: TimeRange = ALL_TIME): Generator<SinkMessage, number> {
    const { wallOriginNs, catalogue } = this.#read((contents) => contents);
    return replay({ wallOriginNs, streams: catalogue.streams, find: this.#find, spans: this.#spans }, range);
  }

  replay(sink: Partial<Sink>, range?: TimeRange): void {
    for (const message of this.messages(range)) deliver(sink, message);
  }

  /** Only the rows of some tables, and so at no cost for the others and for spans. */
  replayRows(sink: Partial<Sink>, range: TimeRange, isWanted: (table: Table) => boolean): void {
    for (const stream of this.#read(({ catalogue }) => catalogue.streams).filter(({ table }) => isWanted(table))) {
      for (const message of replayStream(this.#find, stream, range)) deliver(sink, message);
    }
  }

  total(sink: TotalsSink, range: TimeRange = ALL_TIME): void {
    this.#read(({ catalogue }) => {
      for (const stream of catalogue.streams) {
        const extent = extentOfRows(this.#find, stream, range);
        const tallies = extent ? sink.rows(stream.table, extent) : [];
        tallies.forEach((tally, column) => tallyColumn(this.#find, stream, column, range, tally));
      }
      for (const total of this.#spanTotals(range)) sink.spanTotal(episodesWithin(range, total));
      sink.gaps(this.#spans.gaps(range));
    });
  }

  /** Checks every block of samples against its checksum. */
  verify(): void {
    this.#read(({ catalogue }) => catalogue.streams.forEach((stream) => this.#chunks.verify(stream)));
  }

  /** Checks every block of spans and of their sums. Each is also checked whenever it is read. */
  verifyTrace(): void {
    this.#spans.blocks.verify();
    new TraceParts(this.#db).verify();
  }

  #kernelShares(): KernelShares {
    return this.#read(
      ({ catalogue, index, windows }) => new KernelShares(catalogue.streams, this.#find, windows, index.spanTracks),
    );
  }

  #isTrace(): boolean {
    return !this.index().spanTracks.every(isEpisode);
  }

  #storedFacts(): StoredFacts | undefined {
    return this.#read((contents) => (contents.storedFacts ??= StoredFacts.of(this.#db)));
  }

  #spanTotals(range: TimeRange): Iterable<SpanTotal> {
    const stored = this.#storedFacts()?.totals(range);
    if (!stored) return this.#spans.totals(range);
    return sumsOf(stored.catalogue, stored.totals).spans.map((sum) => ({ ...sum, kind: sum.track.kind }));
  }

  /** In one transaction, so that a writer cannot replace a chunk between its listing and its reading. */
  #read<Result>(use: (contents: Contents) => Result): Result {
    return this.#db.transaction(() => {
      const version = this.#version.get();
      if (!this.#contents || this.#contents.version !== version) this.#contents = this.#load(version);
      return use(this.#contents);
    })();
  }

  #load(version: unknown): Contents {
    const wallOriginNs = readWallOrigin(this.#db);
    const catalogue = new SeriesCatalogue(this.#chunks.streams(), this.#find);
    const tracks = this.#spans.loadTracks();
    const index = {
      ...extentOf([...catalogue.streams, ...tracks]),
      wallOriginMs: wallOriginNs === null ? null : Number(wallOriginNs / 1000n) / 1000,
      series: catalogue.series,
      spanTracks: tracks.map(({ startNs, endNs, ...track }) => track),
    };
    return { version, wallOriginNs, catalogue, index, windows: new TraceWindows(this.#spans) };
  }
}
