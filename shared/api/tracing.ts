import * as z from 'zod';
import { traceLimits } from '../base/limits.ts';
import { deviceSelector } from '../model/find-device.ts';
import { endpoint } from '../protocol/endpoint.ts';
import { eventNames } from './metrics.ts';

/** Ends the group name of a table that has a row for each launch. */
export const PER_KERNEL = ' per kernel';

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

const position = z.int().min(0);
const tile = z.int().min(0).max(255).nullable();
const sizes = z.array(z.int().min(0)).length(3);

const tracedQueue = z.object({
  device: z.string().max(100),
  tile,
  simulated: z.boolean(),
  program: z.string().max(300),
  pid: z.int(),
  /** Its number among the queues and immediate lists of its process. */
  number: z.int(),
  /** Such as `compute 0.1`: the kind, the queue group and the index in it. */
  engine: z.string().max(100),
});
export type TracedQueue = z.infer<typeof tracedQueue>;

const tracedLaunch = z.object({
  kind: z.enum(['kernel', 'copy']),
  /** Places in the batch's lists. */
  name: position,
  queue: position,
  /** CLOCK_MONOTONIC_RAW. */
  startNs: z.coerce.bigint().min(0n),
  durationNs: z.int().min(0),
  /** The duration is the device's, but the start is an estimate. */
  unaligned: z.boolean().optional(),
  groupCount: sizes.optional(),
  groupSize: sizes.optional(),
  bytes: z.number().min(0).optional(),
  /** For each tile that it ran on, in the order of its query's `metrics`. */
  counters: z.array(z.object({ tile, values: z.array(z.union([z.number(), z.nan()])) })).optional(),
});
export type TracedLaunch = z.infer<typeof tracedLaunch>;

const launchBatch = z.object({
  names: z.array(z.string().max(traceLimits.nameCharacters)),
  queues: z.array(tracedQueue),
  launches: z.array(tracedLaunch).max(traceLimits.launchesPerBatch),
});
export type LaunchBatch = z.infer<typeof launchBatch>;

export const addLaunches = endpoint<{ recording: boolean }>()({
  method: 'POST',
  path: '/recordings/:id/launches',
  role: 'runner',
  audited: false,
  summary: 'Put a traced program’s launches on the live timeline and in its recording, unless that has ended.',
  maxBodyBytes: 48 * 2 ** 20,
  input: launchBatch
    .extend({ id: z.string().max(200) })
    .refine(
      ({ names, queues, launches }) =>
        launches.every(({ name, queue }) => name < names.length && queue < queues.length),
      'a launch refers to a name or a queue that the batch lacks',
    ),
});
