// A runner that has run a user's kernel may have been taken over by it, so what it answers is checked like any upload.
import * as z from 'zod';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { CHANNEL_TYPES, channelOrders } from '../../../shared/kernels/image.ts';
import type { OutputOf } from '../../system/process/calls.ts';
import type { Runner } from '../runner/runner.ts';

const label = z.string().max(4096);
const anyNumber = z.custom<number>((value) => typeof value === 'number');
const size = z.number().min(0).optional();
const nothing = z.undefined();
const bytes = z.instanceof(Uint8Array);
const differences = z.array(z.object({ buffer: label, close: z.boolean(), description: label })).max(4096);
const facts = z.object({
  simdWidth: size,
  registers: size,
  spillBytes: size,
  privateBytes: size,
  localBytes: size,
  maxGroupSize: size,
});
const counter = z.object({
  group: label,
  name: label,
  unit: label,
  tile: z.int().nullable(),
  value: z.union([anyNumber, z.bigint(), z.null()]),
});
const rawTime = z.object({
  stamps: z.object({
    startTicks: z.bigint(),
    endTicks: z.bigint(),
    anchor: z.object({ hostNs: z.bigint(), ticks: z.bigint() }).optional(),
    elapsedNs: z.number(),
  }),
  timer: z.object({ ticksPerSecond: z.number(), timestampBits: z.int(), kernelTimestampBits: z.int() }),
});

const summary = z.object({
  type: label,
  count: z.number(),
  bytes: z.number(),
  changed: z.boolean(),
  sum: anyNumber,
  min: anyNumber.nullable(),
  max: anyNumber.nullable(),
  nans: z.number(),
  image: z
    .object({
      sizes: z.array(z.int()).max(3),
      channels: z.enum(channelOrders),
      channelType: z.enum(Object.keys(CHANNEL_TYPES)),
    })
    .optional(),
});

/** `devices` and `open` are answered before any of a user's code is loaded. */
const answers: Record<keyof Runner, z.ZodType> = {
  devices: z.unknown(),
  open: z.unknown(),
  build: z.union([
    z.object({ id: z.int(), facts }),
    z.object({ log: z.string().transform((log) => log.slice(0, 2 ** 20)) }),
  ]),
  allocate: z.int(),
  launch: z.object({
    startNs: z
      .bigint()
      .min(0n)
      .max(2n ** 63n),
    durationNs: z
      .number()
      .min(0)
      .max(2 ** 53),
    raw: rawTime.optional(),
    counters: z.array(counter).max(16_384).optional(),
  }),
  summarize: z.record(label, summary),
  compareLatest: differences,
  compareOutputs: differences,
  compareExpected: differences,
  read: bytes,
  readRecords: bytes,
  noteGroupCycles: nothing,
  takeGroupCycles: z.array(z.instanceof(Float64Array)),
  useOwnKernel: nothing,
  reset: nothing,
  noteChanges: nothing,
  keep: nothing,
  release: nothing,
  close: nothing,
};

export function checkAnswer<Name extends keyof Runner>(method: Name, answer: unknown): OutputOf<Runner[Name]> {
  const checked = answers[method].safeParse(answer);
  if (!checked.success)
    throw new ZescopeError('environment', `The kernel runner sent a malformed answer to "${method}".`);
  return checked.data as OutputOf<Runner[Name]>;
}
