import { expect, test } from 'vitest';
import { gainOf } from './gain.ts';

test.each([
  ['a gain well beyond the noise', [200, 201, 199], [100, 101, 99], 2, true],
  ['no gain, with little noise', [100, 101, 99], [100, 99, 101], 1, true],
  ['a gain that the noise could have made', [100, 150, 300], [90, 100, 280], 1.5, false],
  ['no gain, with noise that could hide one', [60, 100, 140], [60, 100, 140], 1, false],
])('%s', (_, original, variant, speedup, isClear) => {
  expect(gainOf(original, variant)).toMatchObject({ speedup, isClear });
});

// Five values in turn, 2 apart, have quartiles 4 apart. So the noise is 2 × √2 × 0.93 × 4 / √n: 1.05 for 100.
test.each([
  [15, 3, false],
  [100, 3, true],
  [100, 2, false],
])('%i launches of each, whose times overlap, make a gain of %i in 18 clear: %s', (length, gained, isClear) => {
  const around = (median) => Array.from({ length }, (_, at) => median + 2 * ((at % 5) - 2));
  expect(gainOf(around(18), around(18 - gained)).isClear).toBe(isClear);
});
