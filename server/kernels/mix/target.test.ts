import { expect, test } from 'vitest';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { model } from './testing/model.ts';

const SOURCE = `kernel void k(global float4* x) {
#ifdef cl_intel_subgroup_2d_block_io
  x[0] = 0;
#endif
  float4 own = x[get_global_id(0)];
  x[get_global_id(0)] = sub_group_reduce_add(dot(own, own));
}`;
const launch = { global: 64, local: 64, args: { x: '64' } };

test('with no GPU, the mix says that it assumes the width', async () => {
  const { width, notes } = await model(SOURCE, launch);
  expect([width, notes.join()]).toEqual([16, expect.stringContaining('16 lanes are assumed')]);
});

// An Arc A770 has neither doubles nor 2D block I/O.
test.each([
  ['arc', 16, false],
  ['max', 32, true],
])('the simulated %s gives its own width and extensions', async (name, lanes, hasBlocks) => {
  const { width, at, notes } = await model(SOURCE, launch, {}, testSimulator(name).env);
  expect([width, at('x[0]') !== undefined, notes]).toEqual([lanes, hasBlocks, []]);
});
