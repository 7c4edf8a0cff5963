import { expect, test } from 'vitest';
import { returnBeforeBarrier } from './early-return.ts';
import { outline } from './outline.ts';

test.each([
  ['if (id >= n) return; barrier(1);', 2],
  ['int twice = 2 * id; if (twice == n) { return; } barrier(1);', 2],
  ['if (group >= n) return; barrier(1);', undefined],
  ['barrier(1); if (id >= n) return;', undefined],
  ['if (id >= n) return;', undefined],
])('in %s, part of a work-group misses a barrier from line %s', (code, line) => {
  const source = `kernel void k(int n) { int group = get_group_id(0), id = get_global_id(0);\n${code} }`;
  expect(returnBeforeBarrier(outline(source), 'k')).toBe(line);
});
