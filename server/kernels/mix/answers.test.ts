import { expect, test } from 'vitest';
import { countsFrom } from '../../../shared/kernels/mix/stats.ts';
import { checkAnswer } from './answers.ts';

const line = { line: 3, ...countsFrom(() => 1) };
const outcome = {
  width: 16,
  banks: 16,
  lines: [line],
  accesses: [],
  slowMath: [],
  faults: [],
  groupsExecuted: 1,
  groupsRaceChecked: 1,
};

test('only the known fields of an answer are passed on', () => {
  expect(checkAnswer({ ...outcome, lines: [{ ...line, extra: '<b>' }] })).toEqual(outcome);
});

test.each([
  null,
  { ...outcome, lines: [{ ...line, flops: '1' }] },
  { ...outcome, lines: [{ ...line, flops: NaN }] },
  { ...outcome, width: 12 },
  { ...outcome, accesses: [{ line: 3 }] },
  { refusal: 1, line: 0 },
])('malformed answer %# is refused', (answer) => {
  expect(() => checkAnswer(answer)).toThrow('malformed answer');
});
