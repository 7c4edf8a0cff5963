import { expect, test } from 'vitest';
import { checkAnswer } from './answers.ts';

const outcome = {
  lines: [{ line: 3, flops: 1.5 }],
  groupsExecuted: 1,
  groupsRaceChecked: 1,
  reports: [],
  bufferAddresses: [40 * 2 ** 48],
};

test('only the known fields of an answer are passed on', () => {
  expect(checkAnswer({ ...outcome, lines: [{ line: 3, flops: 1.5, extra: '<b>' }] }, 1)).toEqual(outcome);
});

test.each([
  null,
  { ...outcome, lines: [{ line: 3, flops: '1' }] },
  { ...outcome, lines: [{ line: 3, flops: NaN }] },
  { ...outcome, bufferAddresses: [] },
  { ...outcome, bufferAddresses: [0.5] },
  { refusal: 'unheard-of', detail: '', line: 0 },
])('malformed answer %# is refused', (answer) => {
  expect(() => checkAnswer(answer, 1)).toThrow('malformed answer');
});
