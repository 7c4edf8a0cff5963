import { expect, test } from 'vitest';
import { sameLineIn } from './lines.ts';

test('a line is found again after an edit above it, and not once it has changed', () => {
  const before = 'a;\nbarrier;\nb;\nbarrier;';
  const after = 'a;\n  barrier;\nc;\nc;\n  barrier;';
  expect([1, 2, 3, 4].map((line) => sameLineIn(after, before, line))).toEqual([1, 2, null, 5]);
});
