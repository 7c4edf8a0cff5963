import * as z from 'zod';
import type { IsaResult, IsaTarget } from '../kernels/isa/listing.ts';
import { fileBytes, launch, measuring, program } from '../kernels/launch.ts';
import { kernelLimits } from '../base/limits.ts';
import { bankCounts, subGroupWidths, type MixResult } from '../kernels/mix/result.ts';
import type { Roofline } from '../kernels/mix/roofline.ts';
import { endpoint, noInput } from '../protocol/endpoint.ts';
import type { Job } from './jobs.ts';

export const DEFAULT_INSTRUCTION_BUDGET = 100;
export const DEFAULT_WIDTH = 16;
export const DEFAULT_TARGET = 'acm-g10';

export const mixRequest = z.object({
  launch,
  /** By default what the kernel requires, or else what it has on the GPU, or else DEFAULT_WIDTH. */
  width: z.literal(subGroupWidths, 'must be 8, 16, 32 or 64').optional(),
  /** The Intel GPU to count for, as `isa` names it. By default `device`, or the first Intel GPU, or else an Arc B580. */
  target: z.string().trim().toLowerCase().max(100).optional(),
  device: measuring.shape.device,
  /** By default 16, or 32 for sub-groups of 32 and 64 lanes. */
  banks: z.literal(bankCounts, 'must be 8, 16, 32 or 64').optional(),
  optimize: z.boolean().default(false),
  /** Work-groups are sampled once this many million instructions of single work-items have run. */
  instructionBudget: z.number('must be a number of millions').positive().max(1e6).default(DEFAULT_INSTRUCTION_BUDGET),
  timeoutSeconds: z.number().positive().max(kernelLimits.timeoutSeconds).default(60),
});
export type MixRequest = z.output<typeof mixRequest>;

export const modelMix = endpoint<Job<MixResult>>()({
  method: 'POST',
  path: '/kernels/mix',
  role: 'runner',
  summary: 'Count what a kernel’s sub-groups execute, for the launch and for each line. It needs no GPU.',
  input: mixRequest,
  maxBodyBytes: kernelLimits.requestBytes,
});

const amount = z.number().min(0);
const rooflineRequest = measuring.extend({
  launch,
  /** The `stats` of the launch's instruction mix. */
  stats: z.object({ flops: amount, flops_fp64: amount, global_bytes_read: amount, global_bytes_written: amount }),
});
export type RooflineRequest = z.output<typeof rooflineRequest>;

export const measureRoofline = endpoint<Job<Roofline>>()({
  method: 'POST',
  path: '/kernels/roofline',
  role: 'runner',
  summary: 'Time a kernel against the compute and bandwidth ceilings of a device.',
  input: rooflineRequest,
  maxBodyBytes: kernelLimits.requestBytes,
});

export const listIsaTargets = endpoint<{ targets: IsaTarget[] }>()({
  method: 'GET',
  path: '/kernels/isa/targets',
  role: 'viewer',
  summary: 'List the Intel GPUs that the installed compiler can compile for.',
  input: noInput,
});

const isaRequest = program.extend({
  /** A traced program's module may be large, so a frame can carry it as it is. */
  binary: fileBytes.optional(),
  /** A name, an IP version or a PCI device id. By default `device`, or the first Intel GPU, or else DEFAULT_TARGET. */
  target: z.string().trim().toLowerCase().max(100).optional(),
  device: measuring.shape.device,
  /** By default, every kernel. */
  kernel: launch.shape.kernel,
});
export type IsaRequest = z.output<typeof isaRequest>;

export const compileIsa = endpoint<Job<IsaResult>>()({
  method: 'POST',
  path: '/kernels/isa',
  role: 'runner',
  summary:
    'Compile OpenCL C or SPIR-V for an Intel GPU and list its machine code by line, or list a zebin. It needs no GPU.',
  input: isaRequest,
  audited: false,
  maxBodyBytes: 2 * kernelLimits.binaryBytes,
});
