// Values that are stored whole, such as a kernel run: a frame, compressed in parts.
import type { Database } from 'better-sqlite3';
import * as z from 'zod';
import { sumOf } from '../../../shared/base/numbers.ts';
import type { StallTable } from '../../../shared/counters/stalls.ts';
import { tracedKernel, type TracedKernel } from '../../../shared/recordings/traced-code.ts';
import { launch, type Launch } from '../../../shared/kernels/launch.ts';
import { threadFindingsOf, type RunFigures } from '../../../shared/kernels/result.ts';
import { decodeFrame, frameParts } from '../../../shared/protocol/frame.ts';
import type { KernelRun } from '../../../shared/recordings/recording.ts';
import { modelOf, type Threads } from '../../../shared/threads/model.ts';
import { isLarge, overviewOf, type ThreadOverview } from '../../../shared/threads/overview.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import { provenanceSchema, stitchedSchema } from '../formats/schemas.ts';
import { CODEC, pack, unpack } from '../../storage/codec.ts';
import { damaged } from '../../system/damaged-file.ts';

const PART_BYTES = 4 * 2 ** 20;
const MAX_PARTS = 512;
/** A frame's arrays lie on boundaries of this, so shuffling by it brings like bytes of their values together. */
const RECORD_BYTES = 8;

export interface Documents {
  run: { result: RunFigures; launch: Launch };
  /** An imported table, or a run's first. */
  threads: ThreadTable;
  /** A run's other tables. */
  repeats: ThreadTable[];
  overview: ThreadOverview;
  /** Of a traced program: the kernels whose modules are kept, those modules, and each device's samples. */
  kernels: TracedKernel[];
  [binary: `binary ${string}`]: Uint8Array<ArrayBuffer>;
  stalls: StallTable[];
}

const [counters, places, amounts] = [
  z.instanceof(BigUint64Array),
  z.instanceof(Uint32Array),
  z.instanceof(Float64Array),
];

const threadTable = z
  .looseObject({
    provenance: provenanceSchema,
    start: counters,
    end: counters,
    ...Object.fromEntries(
      ['group', 'slice', 'core', 'slot', 'ticket', 'endTicket', 'lanes'].map((name) => [name, places.optional()]),
    ),
    trueStartNs: amounts.optional(),
    cyclesPerSecond: z.number().optional(),
    stitched: stitchedSchema.optional(),
    regions: z
      .array(z.looseObject({ name: z.string(), parent: z.int().nullable(), count: places, cycles: amounts }))
      .optional(),
  })
  .refine((table) =>
    [table, ...(table.regions ?? [])]
      .flatMap((columns) => Object.values(columns))
      .every((column) => !ArrayBuffer.isView(column) || (column as Uint32Array).length === table.start.length),
  );

const threadSummary = z.looseObject({
  cycles: z.looseObject({}),
  alignment: z.looseObject({}),
  regions: z.array(z.looseObject({})),
});
const findings = z.array(z.looseObject({ kind: z.string(), message: z.string(), groups: z.array(z.number()) }));

const overview = z.object({
  headline: threadSummary.extend({ provenance: provenanceSchema, occupancy: z.looseObject({}), laneCount: z.int() }),
  findings,
  sketch: z
    .object({ shades: z.instanceof(Uint8Array), opacities: z.instanceof(Uint8Array), running: amounts })
    .refine(
      ({ shades, opacities, running }) => shades.length === opacities.length && shades.length % running.length === 0,
    ),
});

const verdict = z.looseObject({
  bottleneck: z.looseObject({ limiter: z.string(), message: z.string() }),
  findings: z.array(z.looseObject({ evidence: z.array(z.looseObject({})), speedup: z.number().nullable() })),
  checked: z.array(z.string()),
  unchecked: z.array(z.looseObject({})),
  figures: z.looseObject({}),
});

const result = z
  .looseObject({
    provenance: provenanceSchema,
    device: z.looseObject({ uuid: z.string(), name: z.string(), driver: z.string() }),
    launch,
    kernel: z.string(),
    global: z.array(z.number()),
    local: z.array(z.number()),
    facts: z.looseObject({}),
    time: z.looseObject({ medianNs: z.number(), samplesNs: z.array(z.number()) }),
    context: z.looseObject({}),
    threads: threadSummary.nullable(),
    findings,
    threadFindings: findings.optional(),
    buffers: z.record(z.string(), z.looseObject({})),
  })
  .refine((run) => run.bottleneck === undefined || verdict.safeParse(run).success);

const counts = z.array(z.number());
const stallTable = z.looseObject({
  ...{ device: z.string(), provenance: provenanceSchema, reasons: z.array(z.string()), totals: counts },
  rows: z.array(z.object({ address: z.string().regex(/^0x[\da-f]{1,16}$/), counts, total: z.number() })),
});

/** By the first word of a document's name. */
const schemas: Record<string, z.ZodType> = {
  kernels: z.array(tracedKernel),
  binary: z.instanceof(Uint8Array),
  stalls: z.array(stallTable),
  run: z.object({ result, launch }),
  threads: threadTable,
  repeats: z.array(threadTable),
  overview,
};

export function writeRun(db: Database, { result: { tables, ...result }, launch }: KernelRun): void {
  writeDocument(db, 'run', { result, launch });
  const [table, ...repeats] = tables;
  if (table) writeThreads(db, { table, context: result.context, findings: threadFindingsOf(result) });
  if (repeats.length > 0) writeDocument(db, 'repeats', repeats);
}

export function writeThreads(db: Database, threads: Threads): void {
  writeDocument(db, 'threads', threads.table);
  if (isLarge(threads.table)) writeDocument(db, 'overview', overviewOf(modelOf(threads)));
}

/** The parts of a value's frame, each made when it is asked for. */
export function* documentParts(value: Documents[keyof Documents], partBytes = PART_BYTES): Generator<Uint8Array> {
  const pieces = frameParts(value);
  let left = sumOf(pieces, ({ length }) => length);
  while (left > 0) {
    const part = new Uint8Array(Math.min(left, partBytes));
    for (let filled = 0; filled < part.length;) {
      const piece = pieces.shift()!;
      const taken = Math.min(piece.length, part.length - filled);
      part.set(piece.subarray(0, taken), filled);
      if (taken < piece.length) pieces.unshift(piece.subarray(taken));
      filled += taken;
    }
    left -= part.length;
    yield part;
  }
}

/** The first part replaces the whole document. */
export function writePart(db: Database, name: keyof Documents, part: number, bytes: Uint8Array): void {
  if (part === 0) db.prepare('DELETE FROM documents WHERE name = ?').run(name);
  const insert = db.prepare('INSERT INTO documents (name, part, codec, bytes, data) VALUES (?, ?, ?, ?, ?)');
  insert.run(name, part, CODEC, bytes.length, pack(bytes, bytes.length / RECORD_BYTES, RECORD_BYTES));
}

export function writeDocument<Name extends keyof Documents>(db: Database, name: Name, value: Documents[Name]): void {
  let part = 0;
  for (const bytes of documentParts(value)) writePart(db, name, part++, bytes);
}

export function hasDocument(db: Database, name: keyof Documents): boolean {
  return db.prepare('SELECT 1 FROM documents WHERE name = ?').get(name) !== undefined;
}

export function readDocument<Name extends keyof Documents>(db: Database, name: Name): Documents[Name] | undefined {
  const query = db.prepare('SELECT codec, bytes, data FROM documents WHERE name = ? ORDER BY part');
  const parts = query.all(name) as { codec: string; bytes: number; data: unknown }[];
  if (parts.length === 0) return undefined;
  if (
    parts.length > MAX_PARTS ||
    parts.some(({ bytes }) => !(bytes > 0 && bytes <= PART_BYTES && bytes % RECORD_BYTES === 0))
  ) {
    throw damaged(`its ${name} has an impossible size`);
  }
  const frame = Buffer.concat(
    parts.map(({ codec, bytes, data }) => new Uint8Array(unpack(codec, data, bytes / RECORD_BYTES, RECORD_BYTES))),
  );
  const parsed = schemas[name.split(' ')[0]].safeParse(decodeFrame(frame));
  if (!parsed.success) throw damaged(`its ${name} cannot be read`);
  return parsed.data as Documents[Name];
}
