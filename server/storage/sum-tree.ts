// The table `trace_blocks`, and the trees of sums in it. A node follows its children, and an index follows the root.
import type { Database, Statement } from 'better-sqlite3';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { damaged } from '../system/damaged-file.ts';
import { overlaps } from './chunk.ts';
import { CODEC, checkBlock, pack, unpack } from './codec.ts';

const CHILDREN = 8;
const MAX_BYTES = 2 ** 28;
const NO_TIME = { startNs: 0, endNs: 0 };

/** A node's id, height, start and end. */
const INDEX_FIELDS = 4;

export interface Node extends TimeRange {
  id: number;
  height: number;
}

export class TraceParts {
  readonly #db: Database;
  readonly #onWritten?: () => void;
  #insert?: Statement;
  #select?: Statement;
  #fits = true;

  constructor(db: Database, onWritten?: () => void) {
    this.#db = db;
    this.#onWritten = onWritten;
  }

  /** Gives its id. After a part that is too large, nothing more is written. */
  put(name: string, data: ArrayBufferView, recordBytes: number, { startNs, endNs } = NO_TIME): number {
    if (!(this.#fits &&= data.byteLength <= MAX_BYTES)) return 0;
    this.#insert ??= this.#db.prepare(
      'INSERT INTO trace_blocks (part, start_ns, end_ns, codec, bytes, data) VALUES (?, ?, ?, ?, ?, ?)',
    );
    const { lastInsertRowid } = this.#insert.run(
      name,
      startNs,
      endNs,
      CODEC,
      data.byteLength,
      pack(data, data.byteLength / recordBytes, recordBytes),
    );
    this.#onWritten?.();
    return Number(lastInsertRowid);
  }

  /** The id of the last part, if it has this name. */
  last(name: string): number | undefined {
    const query = 'SELECT id FROM trace_blocks WHERE id = (SELECT max(id) FROM trace_blocks) AND part = ?';
    return this.#db.prepare(query).pluck().get(name) as number | undefined;
  }

  read(id: number, recordBytes: number): ArrayBuffer {
    this.#select ??= this.#db.prepare('SELECT codec, bytes, data FROM trace_blocks WHERE id = ?');
    const row = this.#select.get(id);
    const { codec, bytes, data } = (row ?? {}) as { codec: string; bytes: number; data: unknown };
    if (!(bytes >= 0 && bytes <= MAX_BYTES && bytes % recordBytes === 0))
      throw damaged('a block of its trace has an impossible size');
    return unpack(codec, data, bytes / recordBytes, recordBytes);
  }

  verify(): void {
    for (const data of this.#db.prepare('SELECT data FROM trace_blocks').pluck().iterate()) checkBlock(data);
  }
}

interface Summing<Sum> {
  empty: () => Sum;
  merge: (into: Sum, more: Sum) => void;
  /** With the range that holds all that is in it. */
  encode: (sum: Sum) => { data: ArrayBufferView; recordBytes: number; extent: TimeRange };
}

export class SumTreeWriter<Sum> {
  /** By the height of their children. */
  readonly #open: ({ sum: Sum; children: number } | undefined)[] = [];
  readonly #index: number[] = [];

  constructor(
    readonly parts: TraceParts,
    readonly name: string,
    readonly summing: Summing<Sum>,
  ) {}

  add(sum: Sum, height = 0): void {
    const { data, recordBytes, extent } = this.summing.encode(sum);
    const id = this.parts.put(`${this.name} ${height}`, data, recordBytes, extent);
    this.#index.push(id, height, extent.startNs, extent.endNs);
    const parent = (this.#open[height] ??= { sum: this.summing.empty(), children: 0 });
    this.summing.merge(parent.sum, sum);
    if (++parent.children === CHILDREN) this.#close(height);
  }

  /** Writes the nodes that are still open, up to one root. Gives the id of the index. */
  finish(): number {
    for (let height = 0; height < this.#open.length; height++) {
      const isRootWritten = height === this.#open.length - 1 && this.#open[height]?.children === 1;
      if (!isRootWritten) this.#close(height);
    }
    return this.parts.put(`${this.name} index`, new Float64Array(this.#index), 8 * INDEX_FIELDS);
  }

  #close(height: number): void {
    const node = this.#open[height];
    this.#open[height] = undefined;
    if (node) this.add(node.sum, height + 1);
  }
}

export class SumTree {
  readonly #index: Float64Array;

  constructor(parts: TraceParts, indexId: number) {
    this.#index = new Float64Array(parts.read(indexId, 8 * INDEX_FIELDS));
  }

  get leaves(): Node[] {
    const nodes = Array.from({ length: this.#index.length / INDEX_FIELDS }, (_, at) => this.#node(at * INDEX_FIELDS));
    return nodes.filter(({ height }) => height === 0);
  }

  /** The highest nodes that lie inside a range, and the leaves that lie across its edges, as they were written. */
  cover(range: TimeRange): { node: Node; isInside: boolean }[] {
    const found: { node: Node; isInside: boolean }[] = [];
    let settledBelow = 0;
    for (let at = this.#index.length - INDEX_FIELDS; at >= 0; at -= INDEX_FIELDS) {
      if (this.#index[at + 1] < settledBelow) continue;
      const node = this.#node(at);
      const isInside = node.startNs >= range.startNs && node.endNs <= range.endNs;
      const touches = overlaps(node, range);
      settledBelow = isInside || !touches ? node.height : 0;
      if (isInside || (touches && node.height === 0)) found.push({ node, isInside });
    }
    return found.reverse();
  }

  #node(at: number): Node {
    const [id, height, startNs, endNs] = this.#index.subarray(at, at + INDEX_FIELDS);
    return { id, height, startNs, endNs };
  }
}
