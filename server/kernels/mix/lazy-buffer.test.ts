import { expect, test } from 'vitest';
import { model } from './testing/model.ts';

// Any wrong value leads to a write out of bounds. Pages end inside these elements, and 96 MB have 23,438 of them.
test.each([
  ['a few of its pages', 16],
  ['so many that all are filled', 4096],
])('a large buffer has its values, and keeps what was written, where a kernel uses %s', async (_, global) => {
  const mix = await model(
    `typedef struct { int a, b, c; } triple;
    kernel void k(global triple *t, global int *out) {
      int id = get_global_id(0), at = 7999999 - 1953 * id;
      triple own = t[at];
      if (own.a != 3 * at || own.c != 3 * at + 2 || (id >= 16 && t[7999999].b != -1)) out[1] = 1;
      if (id == 0) t[at].b = -1;
      if (own.b == 3 * at + 1) atomic_inc(out);
    }`,
    { global, local: 16, args: { t: '8000000:iota', out: 1 } },
  );
  expect(mix.findings.map(({ kind }) => kind)).not.toContain('out-of-bounds');
  expect(mix.accesses.find(({ direction }) => direction === 'atomic').lanes).toBe(global);
});
