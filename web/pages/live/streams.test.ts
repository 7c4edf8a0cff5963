import { expect, test } from 'vitest';
import { countersOf, nearestPass, runningPass } from './streams.ts';

const stream = (group, metrics, live = true) => ({ group, tile: null, holders: [{ live, metrics }] });
const pass = (name, metrics) => ({ groups: [{ name, metrics, tile: null }] });
const passes = [pass('Cache', ['Hits']), pass('Basic', ['Busy', 'Active'])];

test('a pass is running only if all its metrics are streamed live', () => {
  expect(runningPass(passes, [stream('Render', ['Busy', 'Active'])])).toBe(1);
  expect(runningPass(passes, [stream('Basic', ['Busy'])])).toBe(-1);
  expect(runningPass(passes, [stream('Cache', ['Hits'], false)])).toBe(-1);
});

test('new counters leave the running group running where they can', () => {
  expect(nearestPass(passes, [stream('Basic', ['Busy'])])).toBe(1);
  expect(nearestPass(passes, [])).toBe(0);
});

test('a stream of a whole group reads as that group', () => {
  const catalogue = { groups: ['Basic', 'Cache'].map((name) => ({ name, sampling: 'time', metrics: [0, 1] })) };
  expect(countersOf([stream('Basic', ['Busy', 'Active']), stream('Cache', ['Hits'])], catalogue)).toEqual([
    'Basic',
    'Hits',
  ]);
  expect(countersOf([stream('Cache', ['Hits'], false)], catalogue)).toEqual(['Hits']);
});
