import { afterAll, expect, test } from 'vitest';
import { backendInProcess, bytesOf } from '../../kernels/runner/level-zero/testing/in-process.ts';
import { withIntrinsics } from '../../kernels/source/intrinsics.ts';
import { Simulator } from './testing/simulator.ts';

const simulator = new Simulator('bmg');
afterAll(() => simulator.close());
const { backend, build } = backendInProcess(simulator.env);

/** Runs `k(global int4* out)`, and gives each work-item's four values. */
async function rowsOf(source: string, items: number, local: number) {
  const out = backend().createBuffer(items * 16);
  (await build(source)).launch({ args: [{ buffer: out }], global: [items], local: [local] });
  const words = new Int32Array(items * 4);
  out.read(0, bytesOf(words));
  out.release();
  return Array.from({ length: items }, (_, item) => [...words.subarray(4 * item, 4 * item + 4)]);
}

test('on Xe2, slice, subslice and EU name each of the 160 XVEs, and the dual-subslice id is rubbish', async () => {
  const source = `kernel void k(global int4* out) {
    out[get_global_id(0)] =
      (int4)(intel_get_slice_id(), intel_get_subslice_id(), intel_get_eu_id(), intel_get_dual_subslice_id());
  }`;
  const rows = await rowsOf(withIntrinsics(source, 'intel'), 1280, 1);
  expect(new Set(rows.map((row) => row.slice(0, 3).join())).size).toBe(160);
  expect(new Set(rows.map((row) => row[3])).size).toBeGreaterThan(160);
});

test('work-group collectives give each group its own results', async () => {
  const source = `
    #define COLLECTIVE __attribute__((overloadable, convergent))
    COLLECTIVE int work_group_reduce_add(int), work_group_scan_exclusive_add(int), work_group_broadcast(int, size_t);
    COLLECTIVE float work_group_scan_inclusive_min(float);
    kernel void k(global int4* out) {
      const int i = get_global_id(0);
      out[i] = (int4)(work_group_reduce_add(i), work_group_scan_exclusive_add(2), work_group_broadcast(i, 3),
                      (int)work_group_scan_inclusive_min((float)-i));
    }`;
  (await rowsOf(source, 800, 8)).forEach((row, item) => {
    const first = item - (item % 8);
    expect(row).toEqual([8 * first + 28, 2 * (item % 8), first + 3, 0 - item]);
  });
});
