// The model beside Nsight Compute's counts for the same kernels, compiled as CUDA, on an H100.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sumOf } from '../../../shared/base/numbers.ts';
import { model } from './testing/model.ts';
import recorded from './testing/twins/h100.json' with { type: 'json' };

const source = readFileSync(new URL('testing/twins/twins.cl', import.meta.url), 'utf8');

function measured(metrics: Record<string, number>) {
  const sum = (name: RegExp) => sumOf(Object.entries(metrics), ([metric, value]) => (name.test(metric) ? value : 0));
  return {
    sectorsRead: sum(/sectors.*_ld/),
    sectorsWritten: sum(/sectors.*_(st|red)/),
    globalAccesses: sum(/requests/),
    localAccesses: sum(/executed_op_shared/),
    bankConflicts: sum(/bank_conflicts/),
    divergentBranches: sum(/divergent/),
    fp32: sum(/op_f(add|mul)/) + 2 * sum(/op_ffma/),
    fp64: sum(/op_d(add|mul)/) + 2 * sum(/op_dfma/),
  };
}

async function modelled(kernel: string) {
  const launch = { kernel, global: '256,256', local: '32,32', args: { a: 2 ** 20, b: 2 ** 20 } };
  const { stats, accesses } = await model(source, launch, { width: 32, instructionBudget: 30 });
  const sectors = (read: boolean) => sumOf(accesses, (one) => ((one.direction === 'read') === read ? one.sectors : 0));
  return {
    sectorsRead: sectors(true),
    sectorsWritten: sectors(false),
    globalAccesses: stats.global_accesses,
    localAccesses: stats.lds_no_flat_insts,
    bankConflicts: stats.lds_bank_conflicts,
    divergentBranches: stats.divergent_branches,
    fp32: stats.flops_fp32,
    fp64: stats.flops_fp64,
  };
}

/** docs/instruction-mix.md says why these differ. */
const DIFFERENT = {
  strided_reduction: ['bankConflicts', 'divergentBranches', 'localAccesses'],
  histogram: ['sectorsWritten'],
  tiled_product: ['localAccesses'],
};

test.each(Object.entries(recorded))('%s', async (kernel, metrics) => {
  const comparable = Object.entries(measured(metrics)).filter(([name]) => !DIFFERENT[kernel]?.includes(name));
  expect(await modelled(kernel)).toMatchObject(Object.fromEntries(comparable));
});
