import { expect, test } from 'vitest';
import { ChangeLog } from './change-log.ts';

function replay(seconds: number, stateAt: (second: number) => string) {
  const reports: [number, string][] = [];
  let second = 0;
  const log = new ChangeLog((state) => reports.push([second, state]));
  for (; second < seconds; second++) log.note(stateAt(second), second * 1000);
  return reports;
}

test('reports a lasting state once, and its end', () => {
  expect(replay(1000, (second) => (second >= 5 && second < 900 ? 'denied' : ''))).toEqual([
    [5, 'denied'],
    [900, ''],
  ]);
});

test('reports a flapping state ever less often, and ends on the truth', () => {
  const reports = replay(3000, (second) => (second < 1000 && second % 2 === 0 ? 'failed' : ''));
  // Pauses of 1, 2, 4, … 512 s fit about ten times into the 1,000 s.
  expect(reports.length).toBeGreaterThan(8);
  expect(reports.length).toBeLessThan(13);
  expect(reports.at(-1)![1]).toBe('');
});
