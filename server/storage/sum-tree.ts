// The table `trace_blocks`, and the trees of sums in it. A node is named by its tree and height, and follows its children.
import type { Database, Statement } from 'better-sqlite3';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { damaged } from '../system/damaged-file.ts';
import { overlaps } from './chunk.ts';
import { CODEC, checkBlock, pack, unpack } from './codec.ts';

const CHILDREN = 8;
const MAX_BYTES = 2 ** 28;
const NO_TIME = { startNs: 0, endNs: 0 };

export interface Part extends TimeRange {
  id: number;
  name: string;
}

export class TraceParts {
  readonly #db: Database;
  readonly #onWritten?: () => void;
  #insert?: Statement;
  #listed?: Part[];
  #fits = true;

  constructor(db: Database, onWritten?: () => void) {
    this.#db = db;
    this.#onWritten = onWritten;
  }

  /** After a part that is too large, nothing more is written. */
  put(name: string, data: ArrayBufferView, recordBytes: number, { startNs, endNs } = NO_TIME): void {
    if (!(this.#fits &&= data.byteLength <= MAX_BYTES)) return;
    this.#insert ??= this.#db.prepare('INSERT INTO trace_blocks (part, start_ns, end_ns, codec, bytes, data) VALUES (?, ?, ?, ?, ?, ?)');
    this.#insert.run(name, startNs, endNs, CODEC, data.byteLength, pack(data, data.byteLength / recordBytes, recordBytes));
    this.#onWritten?.();
  }

  /** Those whose names start so, as they were written. */
  list(start: string): Part[] {
    const query = 'SELECT id, part AS name, start_ns AS startNs, end_ns AS endNs FROM trace_blocks ORDER BY id';
    return (this.#listed ??= this.#db.prepare(query).all() as Part[]).filter(({ name }) => name.startsWith(start));
  }

  read(id: number, recordBytes: number): ArrayBuffer {
    const row = this.#db.prepare('SELECT codec, bytes, data FROM trace_blocks WHERE id = ?').get(id);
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
  /** As a part, with the range that holds all that is in it. */
  write: (name: string, sum: Sum) => void;
}

export class SumTreeWriter<Sum> {
  /** By the height of their children. */
  readonly #open: ({ sum: Sum; children: number } | undefined)[] = [];

  constructor(
    readonly name: string,
    readonly summing: Summing<Sum>,
  ) {}

  add(sum: Sum, height = 0): void {
    this.summing.write(`${this.name} ${height}`, sum);
    const parent = (this.#open[height] ??= { sum: this.summing.empty(), children: 0 });
    this.summing.merge(parent.sum, sum);
    if (++parent.children === CHILDREN) this.#close(height);
  }

  /** Writes the nodes that are still open, up to one root. */
  finish(): void {
    for (let height = 0; height < this.#open.length; height++) {
      const isRootWritten = height === this.#open.length - 1 && this.#open[height]?.children === 1;
      if (!isRootWritten) this.#close(height);
    }
  }

  #close(height: number): void {
    const node = this.#open[height];
    this.#open[height] = undefined;
    if (node) this.add(node.sum, height + 1);
  }
}

export class SumTree {
  readonly #nodes: (Part & { height: number })[];

  constructor(parts: TraceParts, name: string) {
    this.#nodes = parts.list(`${name} `).map((part) => ({ ...part, height: Number(part.name.slice(name.length)) }));
  }

  get leaves(): Part[] {
    return this.#nodes.filter(({ height }) => height === 0);
  }

  /** The highest nodes that lie inside a range, and the leaves that lie across its edges, as they were written. */
  cover(range: TimeRange): { part: Part; isInside: boolean }[] {
    const found: { part: Part; isInside: boolean }[] = [];
    let settledBelow = 0;
    for (const part of this.#nodes.toReversed()) {
      if (part.height < settledBelow) continue;
      const isInside = part.startNs >= range.startNs && part.endNs <= range.endNs;
      const touches = overlaps(part, range);
      settledBelow = isInside || !touches ? part.height : 0;
      if (isInside || (touches && part.height === 0)) found.push({ part, isInside });
    }
    return found.reverse();
  }
}
