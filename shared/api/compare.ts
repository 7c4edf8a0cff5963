import * as z from 'zod';
import { DEFAULT_THRESHOLD, gates, type Comparison } from '../compare/comparison.ts';
import { launch, measuring } from '../kernels/launch.ts';
import { kernelLimits } from '../base/limits.ts';
import { endpoint } from '../protocol/endpoint.ts';
import type { Job } from './jobs.ts';

/** The slowdown that is tolerated: 0.02 is 2 %. */
const threshold = z.coerce.number().min(0).default(DEFAULT_THRESHOLD);

export const compareRecordings = endpoint<Comparison>()({
  method: 'GET',
  path: '/comparisons',
  role: 'viewer',
  summary: 'Compare two recordings.',
  input: z.object({ base: z.string(), candidate: z.string(), threshold, gate: z.enum(gates).default('kernels') }),
});

/** `repeats` is the least number of launches of each side in an attempt. */
export const gateRequest = measuring.extend({
  base: launch,
  candidate: launch,
  threshold,
  /** How long one attempt may go on collecting times. */
  budgetSeconds: z.number().positive().max(3600).default(10),
  /** Attempts after the first. A slowdown that only the last of them saw gets one more, to confirm it. */
  retries: z.int().min(0).max(10).default(3),
});
export type GateRequest = z.output<typeof gateRequest>;

export const compareLaunches = endpoint<Job<Comparison>>()({
  method: 'POST',
  path: '/comparisons',
  role: 'runner',
  summary: 'Check that two launches give the same outputs, then time them interleaved.',
  input: gateRequest,
  maxBodyBytes: kernelLimits.requestBytes,
});
