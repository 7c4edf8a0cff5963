import * as z from 'zod';
import { kernelLimits, traceLimits } from '../base/limits.ts';
import { deviceSelector } from '../model/find-device.ts';
import { numbersOf } from '../model/span-batch.ts';
import { spanRoles, type SpanBatch } from '../model/span.ts';
import { endpoint } from '../protocol/endpoint.ts';
import { tracedKernel } from '../recordings/traced-code.ts';
import { eventNames } from './metrics.ts';

/** Ends the group name of a table that has a row for each launch. */
export const PER_KERNEL = ' per kernel';

/** The group of a gap in a program's trace, which is in no table. */
export const TRACE_GROUP = 'Trace';

/** The metric group that brackets each kernel on one card, and the metrics of it that are kept. */
export interface KernelQuery {
  device: string;
  group: string;
  metrics: string[];
}

/** What a program must be started with. */
export interface TracePlan {
  queries: KernelQuery[];
  /** The UUIDs of the devices that the server has found. The program may find others. */
  knownDevices: string[];
  /** Their UUIDs, by what an OpenCL driver may tell them by instead: another UUID, a PCI address or a name. */
  otherIds?: Record<string, string>;
  /** The one device whose launches are kept, if the request named one. */
  onlyDevice?: string;
  /** Why the server could not use Level Zero, if it could not. */
  driverProblem?: string;
  /** The server's simulated machine, which the program shares. */
  simulator?: { model: string; stateFile: string; catalogueFile?: string };
}

export const planTrace = endpoint<TracePlan>()({
  method: 'POST',
  path: '/traces/plan',
  role: 'runner',
  audited: false,
  summary: 'Check that a program can be traced, and say how to start it. Nothing is started.',
  input: z.object({
    /** The caller's /proc/sys/kernel/random/boot_id. Its clock and GPUs must be the server's. */
    bootId: z.string().max(100),
    /** To count for each kernel. */
    events: eventNames.default([]),
    device: deviceSelector.optional(),
  }),
});

const tile = z.int().min(0).max(255).nullable();
const label = z.string().max(1000);
const text = z.string().max(traceLimits.nameCharacters);
const provenance = z.enum(['measured', 'simulated', 'modelled', 'imported']);
const numbers = z.instanceof(Float64Array);
const times = numbers.refine((all) => all.every(Number.isFinite), 'must all be finite');

const spanType = z.object({
  kind: z.enum(['kernel', 'copy', 'host']),
  ...{ device: label, deviceName: label.optional(), tile, lane: label.optional(), provenance },
  name: text,
  role: z.enum(spanRoles).optional(),
  rank: z.int().min(0).optional(),
  details: z.record(label, z.union([text, z.number(), z.boolean(), z.null()])).optional(),
});

function isWhole({ types, type, startNs, endNs, correlation, numbers }: SpanBatch): boolean {
  const counts = types.map(numbersOf);
  return (
    [startNs, endNs, correlation].every(({ length }) => length === type.length) &&
    new Set(type).size === types.length &&
    startNs.every((ns, span) => ns <= endNs[span] && Number.isSafeInteger(correlation[span])) &&
    type.reduce((total, position) => total + counts[position], 0) === numbers.length
  );
}

const spanBatch: z.ZodType<SpanBatch> = z
  .object({
    baseNs: z.coerce.bigint().min(0n),
    types: z.array(spanType).max(traceLimits.spansPerBatch),
    type: z.instanceof(Uint32Array),
    ...{ startNs: times, endNs: times, correlation: numbers, numbers },
  })
  .refine(isWhole, 'its columns do not agree with each other or with its types');

/** One launch on one tile. Its values are in the order of its query's `metrics`. */
const countedLaunch = z.object({
  ...{ device: label, tile, startNs: z.number(), endNs: z.number() },
  values: z.array(z.union([z.number(), z.nan()])),
});
export type CountedLaunch = z.infer<typeof countedLaunch>;

/** What a process held on a device from each edge to the next. */
const memoryRows = z
  .object({ device: label, deviceName: label, tile, provenance, process: label, edgesNs: times, bytes: numbers })
  .refine(
    ({ edgesNs, bytes }) =>
      edgesNs.length === bytes.length + 1 && bytes.every((_, row) => edgesNs[row] < edgesNs[row + 1]),
    'its edges must rise, and be one more than its rows',
  );
export type MemoryRows = z.infer<typeof memoryRows>;

const tracePause = z.object({ startNs: z.number(), endNs: z.number(), message: label });
export type TracePause = z.infer<typeof tracePause>;

const launchBatch = z.object({
  /** CLOCK_MONOTONIC_RAW. The other times count from it. */
  baseNs: z.coerce.bigint().min(0n),
  /** Kernels, copies, host calls and ranges. */
  spans: z.array(spanBatch),
  counted: z.array(countedLaunch),
  memory: z.array(memoryRows),
  /** Those that have ended. */
  pauses: z.array(tracePause),
  paused: z.boolean(),
});
export type LaunchBatch = z.infer<typeof launchBatch>;

export interface LaunchReceipt {
  /** False once the recording has ended. */
  recording: boolean;
  /** What someone has asked for since the last batch. */
  paused?: boolean;
}

export const addLaunches = endpoint<LaunchReceipt>()({
  method: 'POST',
  path: '/recordings/:id/launches',
  role: 'runner',
  audited: false,
  summary:
    'Put a part of a program’s trace on the live timeline and in its recording, unless that has ended. It takes a frame.',
  maxBodyBytes: 48 * 2 ** 20,
  input: launchBatch.extend({ id: z.string().max(200) }),
});

const tracedModule = z.object({
  binary: tracedKernel.shape.binary,
  bytes: z.instanceof(Uint8Array).refine(({ length }) => length <= kernelLimits.binaryBytes, 'is too large'),
  /** Those of it that were launched. */
  kernels: z.array(tracedKernel),
});
export type TracedModule = z.infer<typeof tracedModule>;

export const addModule = endpoint<object>()({
  method: 'POST',
  path: '/recordings/:id/modules',
  role: 'runner',
  audited: false,
  summary: 'Stop a program’s recording, and keep in it the binary of some of its kernels. It takes a frame.',
  maxBodyBytes: 2 * kernelLimits.binaryBytes,
  input: tracedModule
    .extend({ id: z.string().max(200) })
    .refine(
      ({ binary, kernels }) => kernels.every((kernel) => kernel.binary === binary),
      'a kernel is of another binary',
    ),
});
