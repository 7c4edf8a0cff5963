// The instruction mix of a 1024³ GEMM, beside the time that Oclgrind alone would take for every work-group.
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

/** Its quick mode runs the first and the last. */
function oclgrindSecondsPerGroup(kernel: string): number {
  const buffer = `<size=${N * N * 4} fill=1 float>`;
  const lines = ['gemm.cl', kernel, `${N} ${N} 1`, '16 16 1', buffer, buffer, buffer, `<size=4 int> ${N}`, ''];
  writeFileSync(path.join(cwd, 'gemm.sim'), lines.join('\n'));
  const command = ['oclgrind-kernel', '--quick', '--num-threads', '1', '--inst-counts', 'gemm.sim'];
  return timeProgram(command, { cwd }).ms / 1000 / 2;
}

function measure(kernel: string, readsPerProduct: number): void {
  const args = [`n=${N}`, 'a=n*n:random', 'b=n*n:random', 'c=n*n'].flatMap((argument) => ['--arg', argument]);
  const launch = ['gemm.cl', '--kernel', kernel, '--global', 'n,n', '--local', '16,16', ...args];
  const { ms, output } = timeProgram([process.execPath, programPath('cli'), 'mix', ...launch, '--json'], { cwd });
  const seconds = ms / 1000;
  const { stats, workGroups } = JSON.parse(output) as MixResult;
  assert.equal(stats.flops, 2 * N ** 3);
  assert.equal(stats.global_bytes_read, 4 * readsPerProduct * N ** 3);
  assert.equal(stats.vector_mem_writes, N ** 2 / 16);

  const wholeSeconds = oclgrindSecondsPerGroup(kernel) * GROUPS;
  report({
    work: `The instruction mix of a ${kernel} ${N}³ GEMM`,
    result: `${rounded(seconds)} s, from ${workGroups.executed} of ${workGroups.total} work-groups`,
    baseline: `${rounded(wholeSeconds)} s for all of them on Oclgrind, scaled from two: ${times(wholeSeconds / seconds)}`,
    target: { text: `within ${LIMIT_SECONDS} s`, met: seconds <= LIMIT_SECONDS },
  });
}

writeFileSync(path.join(cwd, 'gemm.cl'), SOURCE);
measure('naive', 2);
measure('tiled', 2 / 16);
