import * as z from 'zod';
import type { Launch } from '../kernels/launch.ts';
import type { RunResult } from '../kernels/result.ts';
import type { Provenance } from '../model/reading.ts';
import type { TimeRange } from '../model/timeline.ts';
import type { Sheet } from './sheet.ts';

export const RECORDING_EXTENSION = '.zescope';

const recordedDevice = z.object({
  uuid: z.string(),
  name: z.string(),
  vendor: z.string(),
  driver: z.string(),
  simulated: z.boolean(),
  tiles: z.number(),
});
export type RecordedDevice = z.infer<typeof recordedDevice>;

export const MAX_SPILLING_KERNELS = 100;

const traceCounts = z.object({
  /** Those that started Level Zero or OpenCL. */
  processes: z.int().min(0),
  /** Kernels and copies that are in the recording. */
  launches: z.int().min(0),
  /** Those that are not. The warnings say why. */
  untimed: z.int().min(0),
  /** Only kernels of certain names were traced. */
  filtered: z.boolean().optional(),
  /** The kernels that spill most, with their bytes for each hardware thread. */
  spills: z
    .array(z.object({ name: z.string(), spillBytes: z.number() }))
    .max(MAX_SPILLING_KERNELS)
    .optional(),
});

export const traceReport = z.object({ trace: traceCounts, warnings: z.array(z.string().max(20_000)).max(1000) });
export type TraceReport = z.infer<typeof traceReport>;

/** What a recording says of itself. */
export const about = z.object({
  name: z.string(),
  /** Recorded as it happened, saved from the live view's past, a kernel run, or another tool's file. */
  kind: z.enum(['live', 'range', 'run', 'import']),
  /** A file that says `recording` while nobody writes it was `interrupted`. */
  state: z.enum(['recording', 'complete', 'interrupted']),
  /** Milliseconds since 1970. */
  createdMs: z.number().min(0).max(8.64e15),
  owner: z.string(),
  /** The version of zescope that wrote it. */
  writer: z.string(),
  devices: z.array(recordedDevice),
  /** What was left out or assumed, and why it stopped early. */
  warnings: z.array(z.string()),
  /** The ids of the series that were in view, or that raised its alert. It opens on them. */
  watched: z.array(z.string()).optional(),
  /** What an import was read as. */
  format: z.object({ id: z.string(), title: z.string() }).optional(),
  /** The program that was recorded. */
  command: z.array(z.string()).optional(),
  exitCode: z.number().optional(),
  /** How long the program ran, from the recording's zero. */
  ranNs: z.number().optional(),
  trace: traceCounts.optional(),
  /** For a saved range: the longest time that one of its rows stands for, or 0 at full rate. */
  resolutionNs: z.number().optional(),
  /** A run that was kept unasked, and that newer ones may push into the trash. */
  prunable: z.boolean().optional(),
  run: z.object({ kernel: z.string(), medianNs: z.number() }).optional(),
});
export type About = z.infer<typeof about>;

export interface RecordingInfo extends About {
  id: string;
  bytes: number;
  /** Shipped with zescope, and read-only. */
  sample: boolean;
  provenance: Provenance[];
  /** Null if it has no timeline. */
  durationNs: number | null;
  /** When it went to the trash, in milliseconds since 1970. */
  deletedMs?: number;
}

export interface Note extends TimeRange {
  id: number;
  text: string;
  author: string;
}

/** It has an id only if it was deleted and is coming back. */
export type NewNote = Omit<Note, 'id'> & { id?: number };

export interface StoredSheet extends Sheet {
  id: number;
  rows: number;
}

export interface RecordingDetails extends RecordingInfo {
  notes: Note[];
  sheets: StoredSheet[];
  hasThreads: boolean;
  /** Whether its timeline has kernels or copies. */
  hasTrace: boolean;
  /** Whether it keeps the binaries of traced kernels. */
  hasCode: boolean;
}

/** Unlike the result's own, this `launch` has its data files. */
export interface KernelRun {
  result: RunResult;
  launch: Launch;
}
