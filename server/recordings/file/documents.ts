// Values that are stored whole, such as a kernel run: a frame, compressed in parts.
import type { Database } from 'better-sqlite3';
import * as z from 'zod';
import { launch } from '../../../shared/kernels/launch.ts';
import { decodeFrame, encodeFrame } from '../../../shared/protocol/frame.ts';
import type { KernelRun } from '../../../shared/recordings/recording.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import { provenanceSchema } from '../../formats/schemas.ts';
import { CODEC, pack, unpack } from '../../storage/codec.ts';
import { damaged } from '../../storage/damage.ts';

const PART_BYTES = 4 * 2 ** 20;
const MOST_PARTS = 512;

export interface Documents {
  run: KernelRun;
  /** An imported table. A run has its own. */
  threads: ThreadTable;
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
      ['group', 'slice', 'core', 'slot', 'ticket', 'lanes'].map((name) => [name, places.optional()]),
    ),
    trueStartNs: amounts.optional(),
    cyclesPerSecond: z.number().optional(),
    regions: z
      .array(z.looseObject({ name: z.string(), parent: z.int().nullable(), count: places, cycles: amounts }))
      .optional(),
  })
  .refine((table) =>
    [table, ...(table.regions ?? [])]
      .flatMap((columns) => Object.values(columns))
      .every((column) => !ArrayBuffer.isView(column) || (column as Uint32Array).length === table.start.length),
  );

const result = z.looseObject({
  provenance: provenanceSchema,
  device: z.looseObject({ uuid: z.string(), name: z.string(), driver: z.string() }),
  launch,
  kernel: z.string(),
  global: z.array(z.number()),
  local: z.array(z.number()),
  facts: z.looseObject({}),
  time: z.looseObject({ medianNs: z.number(), samplesNs: z.array(z.number()) }),
  tables: z.array(threadTable),
  context: z.looseObject({}),
  threads: z
    .looseObject({ cycles: z.looseObject({}), alignment: z.looseObject({}), regions: z.array(z.looseObject({})) })
    .nullable(),
  findings: z.array(z.looseObject({ kind: z.string(), message: z.string(), groups: z.array(z.number()) })),
  buffers: z.record(z.string(), z.looseObject({})),
});

const schemas: Record<keyof Documents, z.ZodType> = { run: z.object({ result, launch }), threads: threadTable };

export function writeDocument<Name extends keyof Documents>(db: Database, name: Name, value: Documents[Name]): void {
  const frame = encodeFrame(value);
  const insert = db.prepare('INSERT INTO documents (name, part, codec, bytes, data) VALUES (?, ?, ?, ?, ?)');
  for (let part = 0; part * PART_BYTES < frame.length; part++) {
    const bytes = frame.subarray(part * PART_BYTES, (part + 1) * PART_BYTES);
    insert.run(name, part, CODEC, bytes.length, pack(bytes, bytes.length, 1));
  }
}

export function readDocument<Name extends keyof Documents>(db: Database, name: Name): Documents[Name] | undefined {
  const query = db.prepare('SELECT codec, bytes, data FROM documents WHERE name = ? ORDER BY part');
  const parts = query.all(name) as { codec: string; bytes: number; data: unknown }[];
  if (parts.length === 0) return undefined;
  if (parts.length > MOST_PARTS || parts.some(({ bytes }) => !(bytes > 0 && bytes <= PART_BYTES))) {
    throw damaged(`its ${name} has an impossible size`);
  }
  const frame = Buffer.concat(parts.map(({ codec, bytes, data }) => new Uint8Array(unpack(codec, data, bytes, 1))));
  const parsed = schemas[name].safeParse(decodeFrame(frame));
  if (!parsed.success) throw damaged(`its ${name} cannot be read`);
  return parsed.data as Documents[Name];
}
