import type { Database, Statement } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { firstWhere } from '../../shared/base/numbers.ts';
import { remember } from '../../shared/base/remember.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { damaged } from '../system/damaged-file.ts';
import { overlaps } from './chunk.ts';
import { checkBlock } from './codec.ts';
import {
  PackedBlock,
  RECORD_BYTES,
  SPANS_PER_BLOCK,
  SpanField,
  forEachTouching,
  linkOf,
  type BlockRow,
  type SpanBlock,
} from './span-block.ts';
import { SpanRows } from './span-rows.ts';
import type { Filling } from './span-filling.ts';
import { prepareAll } from './statements.ts';

/** Following a range's launches asks the same few blocks many times. */
const CACHED_BLOCKS = 16;

const statements = {
  touching: 'SELECT id, end_ns AS endNs FROM span_blocks WHERE scale = ? AND end_ns >= ? AND start_ns <= ?',
  linking: `SELECT id, least_link AS least, most_link AS most FROM span_blocks
    WHERE scale = 0 AND most_link >= ? AND least_link <= ?`,
  read: `SELECT length, type_count AS typeCount, number_count AS numberCount, detail_bytes AS detailBytes,
    codec, records, types, numbers, details FROM span_blocks WHERE id = ?`,
  parts: 'SELECT records, types, numbers, details FROM span_blocks',
};

/** Finds the blocks that may hold some spans, wherever they are. */
export class SpanBlocks {
  readonly rows: SpanRows;
  readonly #sql: Record<keyof typeof statements, Statement>;
  readonly #filling: () => Filling[];
  readonly #cache = new LRUCache<number, SpanBlock>({ max: CACHED_BLOCKS });
  #room?: ArrayBuffer;

  /** `filling` are those of a writer on the same connection, which are newer than their rows. */
  constructor(db: Database, filling: () => Filling[] = () => []) {
    this.rows = new SpanRows(db);
    this.#sql = prepareAll(db, statements);
    this.#filling = filling;
  }

  /** For when rows may have been replaced. */
  forget(): void {
    this.#cache.clear();
  }

  /** It gives the blocks that there are now, however much later they are taken. Rows are read as they are then. */
  touching(range: TimeRange, scale = 0): Generator<SpanBlock> {
    const ids = this.#stored(range, scale).map(({ id }) => id);
    return this.#each(this.rows.touching(range, scale), ids, this.#open(scale, range));
  }

  /** The same for a long pass, which leaves the cache be. A block is valid until any pass gives another. */
  passing(range: TimeRange): Generator<SpanBlock> {
    const ids = this.#stored(range, 0).map(({ id }) => id);
    const room = (this.#room ??= new ArrayBuffer(SPANS_PER_BLOCK * RECORD_BYTES));
    const read = (id: number): SpanBlock => this.#cache.get(id) ?? new PackedBlock(this.#rowOf(id), room);
    return this.#each(this.rows.touching(range, 0), ids, this.#open(0, range), read);
  }

  linking(correlations: number[]): Generator<SpanBlock> {
    const links = Int32Array.from(correlations, linkOf).sort();
    const found = this.#sql.linking.all(links[0], links.at(-1)) as { id: number; least: number; most: number }[];
    const ids = found
      .filter(({ least, most }) => links[firstWhere(0, links.length, (at) => links[at] >= least)] <= most)
      .map(({ id }) => id)
      .filter((id) => !this.#isOpen(id));
    return this.#each([this.rows.linking(correlations)], ids, this.#open(0));
  }

  /** From when on a range holds no more than about `count` spans. Undefined if all of it does. */
  startOfLatest(range: TimeRange, count: number): number | undefined {
    let starts: number[] = [];
    let fromNs = this.rows.startOfLatest(range, count);
    const take = (block: SpanBlock): void => {
      forEachTouching(block, range, (at) => {
        const startNs = block.records[at + SpanField.startNs];
        if (startNs >= range.startNs && startNs >= fromNs) starts.push(startNs);
      });
      if (starts.length <= count) return;
      starts = Array.from(new Float64Array(starts).sort().subarray(-count - 1));
      fromNs = Math.max(fromNs, starts[0]);
    };
    this.#open(0, range).forEach(take);
    for (const { id, endNs } of this.#stored(range, 0).sort((a, b) => b.endNs - a.endNs))
      if (endNs > fromNs) take(this.#read(id));
    return fromNs > -Infinity ? fromNs : undefined;
  }

  verify(): void {
    for (const parts of this.#sql.parts.raw().iterate() as Iterable<unknown[]>) parts.forEach(checkBlock);
  }

  *#each(
    rows: Iterable<SpanBlock>,
    ids: number[],
    open: SpanBlock[],
    read = (id: number): SpanBlock => this.#read(id),
  ): Generator<SpanBlock> {
    yield* rows;
    for (const id of ids.sort((a, b) => a - b)) yield read(id);
    yield* open;
  }

  #stored({ startNs, endNs }: TimeRange, scale: number): { id: number; endNs: number }[] {
    const found = this.#sql.touching.all(scale, startNs, endNs) as { id: number; endNs: number }[];
    return found.filter(({ id }) => !this.#isOpen(id));
  }

  #open(scale: number, range?: TimeRange): SpanBlock[] {
    return this.#filling()
      .filter((filling) => filling.scale === scale && (!range || overlaps(filling.block, range)))
      .map(({ block }) => block.asOfNow());
  }

  #isOpen(id: number): boolean {
    return this.#filling().some((filling) => filling.id === id);
  }

  #read(id: number): SpanBlock {
    return remember<number, SpanBlock>(this.#cache, id, () => new PackedBlock(this.#rowOf(id)));
  }

  #rowOf(id: number): BlockRow {
    const row = this.#sql.read.get(id) as BlockRow | undefined;
    if (!row) throw damaged('a block of spans is absent');
    return row;
  }
}
