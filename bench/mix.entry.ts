// The instruction mix of a 1024³ GEMM. With ZESCOPE_BASELINE naming another built checkout's cli.js, also how much
// faster than that one it interprets the same work-groups.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { programPath } from '../server/system/paths.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import type { MixResult } from '../shared/kernels/mix/result.ts';
import { report, rounded, times } from './support/report.ts';
import { timeProgram } from './support/timed-program.ts';

const N = 1024;
const GROUPS = (N / 16) ** 2;
const LIMIT_SECONDS = 10;
const BASELINE = process.env.ZESCOPE_BASELINE;

const SOURCE = `kernel void naive(global const float *a, global const float *b, global float *c, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}
kernel void tiled(global const float *a, global const float *b, global float *c, int n) {
  local float rows[16][16], columns[16][16];
  int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0), ly = get_local_id(1);
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    rows[ly][lx] = a[y * n + t + lx];
    columns[ly][lx] = b[(t + ly) * n + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++) sum += rows[ly][k] * columns[k][lx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[y * n + x] = sum;
}`;

const cwd = makeScratchFolder('bench');

function count(cli: string, kernel: string, ...options: string[]): MixResult & { seconds: number } {
  const args = [`n=${N}`, 'a=n*n:random', 'b=n*n:random', 'c=n*n'].flatMap((argument) => ['--arg', argument]);
  const launch = ['gemm.cl', '--kernel', kernel, '--global', 'n,n', '--local', '16,16', ...args, ...options];
  const { ms, output } = timeProgram([process.execPath, cli, 'mix', ...launch, '--json'], { cwd });
  return { ...(JSON.parse(output) as MixResult), seconds: ms / 1000 };
}

/** The difference between two budgets leaves out starting, compiling and filling the buffers. */
function instructionsPerSecond(cli: string, kernel: string, budgets: number[]): number {
  const [small, large] = budgets.map((budget) => count(cli, kernel, '--instruction-budget', String(budget)));
  const { valu_insts, salu_insts, global_accesses, lds_no_flat_insts, branches, barriers } = large.stats;
  const perGroup =
    (16 * (valu_insts + salu_insts + global_accesses + lds_no_flat_insts + branches + barriers)) / GROUPS;
  return (perGroup * (large.workGroups.executed - small.workGroups.executed)) / (large.seconds - small.seconds);
}

function measure(kernel: string, readsPerProduct: number): void {
  const { stats, workGroups, seconds } = count(programPath('cli'), kernel);
  assert.equal(stats.flops, 2 * N ** 3);
  assert.equal(stats.global_bytes_read, 4 * readsPerProduct * N ** 3);
  assert.equal(stats.vector_mem_writes, N ** 2 / 16);
  const rate = instructionsPerSecond(programPath('cli'), kernel, [100, 900]);
  const other = BASELINE && instructionsPerSecond(path.resolve(BASELINE), kernel, [12, 50]);
  report({
    work: `The instruction mix of a ${kernel} ${N}³ GEMM`,
    result: `${rounded(seconds)} s, from ${workGroups.executed} of ${workGroups.total} work-groups, at ${rounded(rate / 1e6)} million instructions a second`,
    baseline: other ? `${rounded(other / 1e6)} million with ZESCOPE_BASELINE: ${times(rate / other)}` : undefined,
    target: { text: `within ${LIMIT_SECONDS} s`, met: seconds <= LIMIT_SECONDS },
  });
}

writeFileSync(path.join(cwd, 'gemm.cl'), SOURCE);
measure('naive', 2);
measure('tiled', 2 / 16);
