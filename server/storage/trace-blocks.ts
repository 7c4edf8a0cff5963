// A finished trace's facts, in blocks that each have their totals, so that a range reads only the blocks at its edges.
import type { Database } from 'better-sqlite3';
import * as z from 'zod';
import type { TimeRange } from '../../shared/model/timeline.ts';
import type { TraceColumns } from '../../shared/trace/columns.ts';
import { Totals, factTypes, within } from '../../shared/trace/facts.ts';
import type { Catalogue, FactRange, FactVisitor, Total, TraceFacts } from '../../shared/trace/facts.ts';
import { findFacts } from '../../shared/trace/find-facts.ts';
import { damaged } from '../system/damaged-file.ts';
import { checkBlock, CODEC, pack, unpack } from './codec.ts';
import { readDescription, trackDescription } from './descriptions.ts';

/** It changes with the rules that find facts. Those that were stored by other rules are found again. */
const CATALOGUE = 'catalogue 1';
const FACTS_PER_BLOCK = 2 ** 16;
/** A fact's label, start and length. */
const FACT_FIELDS = 3;
const TOTAL_FIELDS = ['label', 'count', 'totalNs', 'minNs', 'maxNs', 'longestStartNs', 'startNs', 'endNs'] as const;
const MAX_BYTES = 2 ** 28;
const RECORD_BYTES = {
  facts: 8 * FACT_FIELDS,
  totals: 8 * TOTAL_FIELDS.length,
  whole: 8 * TOTAL_FIELDS.length,
  [CATALOGUE]: 1,
};
type Part = keyof typeof RECORD_BYTES;

const place = z.int().min(0);
const gpu = z.object({ device: z.string(), tile: z.int().nullable(), deviceName: z.string(), rank: place.nullable() });
const ns = z.number();
const catalogueSchema = z
  .object({
    names: z.array(z.string()),
    tracks: z.array(gpu.extend({ kind: trackDescription.shape.kind })),
    gpus: z.array(gpu),
    labels: z.array(
      z.object({
        type: z.enum(factTypes),
        owner: place,
        tag: z.string(),
        name: place,
        operator: place,
        shapes: place,
        range: place,
      }),
    ),
    steps: z.array(
      gpu.extend({
        name: z.string(),
        startNs: ns,
        endNs: ns,
        spanNs: ns,
        computeNs: ns,
        communicationNs: ns,
        copyOnlyNs: ns,
        idleNs: ns,
      }),
    ),
  })
  .refine(({ names, tracks, gpus, labels }) =>
    labels.every(
      ({ type, owner, name, operator, shapes, range }) =>
        owner < (type === 'span' ? tracks : gpus).length && Math.max(name, operator, shapes, range) < names.length,
    ),
  );

export function writeTraceBlocks(db: Database, columns: TraceColumns): void {
  const insert = db.prepare(
    'INSERT INTO trace_blocks (part, start_ns, end_ns, codec, bytes, data) VALUES (?, ?, ?, ?, ?, ?)',
  );
  let fits = true;
  const put = (part: Part, data: ArrayBufferView, { startNs, endNs } = { startNs: 0, endNs: 0 }): void => {
    if (!(fits &&= data.byteLength <= MAX_BYTES)) return;
    insert.run(
      part,
      startNs,
      endNs,
      CODEC,
      data.byteLength,
      pack(data, data.byteLength / RECORD_BYTES[part], RECORD_BYTES[part]),
    );
  };
  const asArray = ({ byLabel }: Totals): Float64Array =>
    new Float64Array([...byLabel.values()].flatMap((total) => TOTAL_FIELDS.map((field) => total[field])));

  const [facts, whole] = [new Float64Array(FACTS_PER_BLOCK * FACT_FIELDS), new Totals()];
  let [used, totals] = [0, new Totals()];
  const flush = (): void => {
    const extent = { startNs: Infinity, endNs: -Infinity };
    for (const total of totals.byLabel.values()) {
      whole.merge(total);
      extent.startNs = Math.min(extent.startNs, total.startNs);
      extent.endNs = Math.max(extent.endNs, total.endNs);
    }
    put('totals', asArray(totals), extent);
    put('facts', facts.subarray(0, used), extent);
    [used, totals] = [0, new Totals()];
  };
  const catalogue = findFacts(columns, () => (label, startNs, endNs) => {
    if (used === facts.length) flush();
    facts[used++] = label;
    facts[used++] = startNs;
    facts[used++] = endNs - startNs;
    totals.add(label, startNs, endNs);
  });
  flush();
  put('whole', asArray(whole));
  // It comes last, and without it nothing else is read.
  put(CATALOGUE, Buffer.from(JSON.stringify(catalogue)));
}

interface Block extends TimeRange {
  id: number;
}

export class StoredFacts implements TraceFacts {
  readonly #db: Database;
  readonly #catalogue: Catalogue;

  private constructor(db: Database) {
    this.#db = db;
    const json = Buffer.from(this.#read(CATALOGUE, this.#blocks(CATALOGUE)[0])).toString();
    this.#catalogue = readDescription(catalogueSchema, json);
  }

  /** Undefined for a timeline that is no trace, is older, or was never finished. */
  static of(db: Database): StoredFacts | undefined {
    return db.prepare('SELECT 1 FROM trace_blocks WHERE part = ?').get(CATALOGUE) ? new StoredFacts(db) : undefined;
  }

  static verify(db: Database): void {
    for (const data of db.prepare('SELECT data FROM trace_blocks').pluck().iterate()) checkBlock(data);
  }

  totals(range: FactRange): ReturnType<TraceFacts['totals']> {
    const totals = new Totals();
    const isInside = ({ startNs, endNs }: Block): boolean => startNs >= range.startNs && endNs <= range.endNs;
    const blocks = this.#blocks('totals');
    if (blocks.every(isInside)) {
      this.#addTotals('whole', this.#blocks('whole')[0], totals);
    } else {
      for (const block of blocks.filter(isInside)) this.#addTotals('totals', block, totals);
      this.#visitFacts(
        this.#blocks('facts').filter((block) => !isInside(block)),
        range,
        totals.add,
      );
    }
    return { catalogue: this.#catalogue, totals: totals.byLabel.values() };
  }

  scan(...[range, visitorFor]: Parameters<TraceFacts['scan']>): Catalogue {
    this.#visitFacts(this.#blocks('facts'), range, visitorFor(this.#catalogue.labels));
    return this.#catalogue;
  }

  #blocks(part: Part): Block[] {
    const query = 'SELECT id, start_ns AS startNs, end_ns AS endNs FROM trace_blocks WHERE part = ? ORDER BY id';
    return this.#db.prepare(query).all(part) as Block[];
  }

  #read(part: Part, block?: Block): ArrayBuffer {
    const row = this.#db.prepare('SELECT codec, bytes, data FROM trace_blocks WHERE id = ?').get(block?.id ?? null);
    const { codec, bytes, data } = (row ?? {}) as { codec: string; bytes: number; data: unknown };
    if (!(bytes > 0 && bytes <= MAX_BYTES && bytes % RECORD_BYTES[part] === 0))
      throw damaged('a block of its trace has an impossible size');
    return unpack(codec, data, bytes / RECORD_BYTES[part], RECORD_BYTES[part]);
  }

  #checked(label: number): number {
    if (this.#catalogue.labels[label] === undefined) throw damaged('its trace refers to a label that it lacks');
    return label;
  }

  #addTotals(part: Part, block: Block | undefined, totals: Totals): void {
    const values = new Float64Array(this.#read(part, block));
    const total = {} as Total;
    for (let at = 0; at < values.length;) {
      for (const field of TOTAL_FIELDS) total[field] = values[at++];
      this.#checked(total.label);
      totals.merge(total);
    }
  }

  #visitFacts(blocks: Block[], range: FactRange, visitor: FactVisitor): void {
    const visit = within(range, this.#catalogue.labels, visitor);
    for (const block of blocks.filter(({ startNs, endNs }) => endNs >= range.startNs && startNs <= range.endNs)) {
      const facts = new Float64Array(this.#read('facts', block));
      for (let at = 0; at < facts.length; at += FACT_FIELDS)
        visit(this.#checked(facts[at]), facts[at + 1], facts[at + 1] + facts[at + 2]);
    }
  }
}
