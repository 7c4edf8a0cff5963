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
