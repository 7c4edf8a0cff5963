import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import type { Layout, ScalarName } from '../../../shared/kernels/signature.ts';
import type { Fill } from './buffers.ts';
import { fillBuffer, firstContents } from './fill.ts';
import { SCALARS } from './scalars.ts';

const scalar = (name: ScalarName): Layout => ({ kind: 'scalar', scalar: name, size: SCALARS[name].size });
const types: Layout[] = [
  ...(Object.keys(SCALARS) as ScalarName[]).map(scalar),
  { kind: 'vector', scalar: 'float', length: 3, size: 16 },
  {
    kind: 'struct',
    size: 11,
    members: [
      { name: 'tag', offset: 0, type: scalar('char') },
      { name: 'value', offset: 1, type: scalar('double') },
    ],
  },
];
const isReal = (type: Layout) => type.kind === 'vector' || (type.kind === 'scalar' && !SCALARS[type.scalar].range);
const random = (low: number, high: number): Fill => ({ kind: 'random', low, high, seed: '7 x' });
const fillsOf = (type: Layout): Fill[] => [
  ...[1, -3, 2 ** 60, ...(isReal(type) ? [0.1, 1e-9] : [])].map((step): Fill => ({ kind: 'iota', step })),
  random(-5, 100),
  random(0, 2 ** 64),
  ...(isReal(type) ? [random(0, 1), random(-0.3, 1e-3)] : []),
];
const plans = types.flatMap((type) => fillsOf(type).map((fill) => ({ name: 'x', type, count: 20_001, fill })));

test('fills give the values that release 0.1.0 gave', () => {
  const hash = createHash('sha256');
  for (const plan of plans) hash.update(fillBuffer(plan));
  expect(hash.digest('hex')).toBe('cb441979f0bdfcc94f40355ea21174872d333500846044640a591dc65aeb0b18');
});

test('a piece of a fill is the same as that part of the whole', () => {
  for (const plan of plans) {
    const [from, to] = [1001, 19_000].map((element) => element * plan.type.size);
    const piece = firstContents(plan).piece(from, to - from);
    expect(Buffer.compare(piece, fillBuffer(plan).subarray(from, to))).toBe(0);
  }
});
