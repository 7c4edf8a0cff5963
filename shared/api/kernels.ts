import * as z from 'zod';
import type { Inspection } from '../kernels/diagnostics.ts';
import { defineValue, identifier, launch, measuring, program, sizes, type Launch } from '../kernels/launch.ts';
import type { RunResult, SweepResult } from '../kernels/result.ts';
import { kernelLimits } from '../base/limits.ts';
import { endpoint, noInput } from '../protocol/endpoint.ts';
import type { Job } from './jobs.ts';

export interface Example {
  id: string;
  title: string;
  description: string;
  /** Ready to run. */
  launch: Launch;
}

export const listExamples = endpoint<{ examples: Example[] }>()({
  method: 'GET',
  path: '/kernels/examples',
  role: 'viewer',
  summary: 'List the example launches.',
  input: noInput,
});

export const getLaunchSchema = endpoint<object>()({
  method: 'GET',
  path: '/kernels/launch-schema',
  role: 'viewer',
  summary: 'Get the JSON schema of launch files.',
  input: noInput,
});

export const inspectSource = endpoint<Inspection>()({
  method: 'POST',
  path: '/kernels/inspect',
  role: 'runner',
  audited: false,
  summary: 'Compile a source for its kernels’ signatures, or for its errors and what might fix them.',
  input: program.extend({ device: measuring.shape.device }),
  maxBodyBytes: 2 * kernelLimits.binaryBytes,
});

export const runRequest = measuring.extend({
  launch,
  /** False times the kernel as it is, with no thread records. */
  probes: z.boolean().default(true),
  /** Counters to measure around a launch, in the form `[Group.]Metric`. */
  events: z.array(z.string()).max(1000).default([]),
  /** Whether to hold the buffers for viewing and download. */
  keepOutputs: z.boolean().default(true),
  /** False leaves out the mix, assembly, ceilings and experiments. By default true, unless ZESCOPE_VERDICT is off. */
  verdict: z.boolean().optional(),
  /** Whether to time variants of the kernel, and for how long in all. */
  experiments: z.boolean().default(true),
  experimentSeconds: z.number().positive().max(kernelLimits.timeoutSeconds).default(3),
  /** The job gives the run as its `preview` before the verdict is whole, and cancelling it after that keeps the run. */
  preview: z.boolean().default(false),
});
export type RunRequest = z.output<typeof runRequest>;

/** The job's error has a `LaunchProblem` as its details. */
export const runKernel = endpoint<Job<RunResult>>()({
  method: 'POST',
  path: '/kernels/runs',
  role: 'runner',
  summary: 'Run a kernel, time each hardware thread, and give a verdict.',
  input: runRequest,
  maxBodyBytes: kernelLimits.requestBytes,
});

const sweepRequest = measuring.extend({
  launch,
  /** Every local size is tried with every combination of the defines. */
  locals: z.array(sizes).default([]),
  defines: z.record(identifier, z.array(defineValue).min(1)).default({}),
});
export type SweepRequest = z.output<typeof sweepRequest>;

export const sweepKernel = endpoint<Job<SweepResult>>()({
  method: 'POST',
  path: '/kernels/sweeps',
  role: 'runner',
  summary: 'Time a kernel over local sizes and defines, checking its outputs.',
  input: sweepRequest,
  maxBodyBytes: kernelLimits.requestBytes,
});

export const getGeneratedSource = endpoint<{ form: string; text: string }>()({
  method: 'POST',
  path: '/kernels/generated-source',
  role: 'runner',
  summary: 'Show a kernel with its probes, in the given form or else the first.',
  input: z.object({ launch, device: measuring.shape.device, form: z.string().optional() }),
  maxBodyBytes: kernelLimits.requestBytes,
});

export interface BufferPage {
  /** Elements in the whole buffer. */
  count: number;
  /** One for each scalar in an element, such as `x` or `start`; `value` for a plain scalar. */
  columns: string[];
  rows: (number | bigint)[][];
}

const output = { run: z.string(), name: z.string() };

export const viewBuffer = endpoint<BufferPage>()({
  method: 'GET',
  path: '/kernels/runs/:run/buffers/:name',
  role: 'viewer',
  summary: 'Read some elements of a buffer as a recent run left it.',
  input: z.object({
    ...output,
    offset: z.coerce.number().int().min(0).default(0),
    limit: z.coerce.number().int().min(1).max(4096).default(256),
  }),
});

export interface Picture {
  width: number;
  height: number;
  /** The stored values that are drawn as black and at full brightness. */
  low: number;
  high: number;
  /** Four bytes for each pixel, in base64. */
  rgba: string;
}

export const viewImage = endpoint<Picture>()({
  method: 'GET',
  path: '/kernels/runs/:run/buffers/:name/picture',
  role: 'viewer',
  summary: 'Draw an image as a recent run left it, at up to 1024 pixels a side.',
  input: z.object({ ...output, slice: z.coerce.number().int().min(0).default(0) }),
});

export const downloadBuffer = endpoint<unknown>()({
  method: 'GET',
  path: '/kernels/runs/:run/buffers/:name/download',
  role: 'viewer',
  download: true,
  summary: 'Download a buffer as a recent run left it.',
  input: z.object({ ...output, format: z.enum(['npy', 'bin']).default('npy') }),
});
