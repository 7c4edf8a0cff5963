import { expect, test } from 'vitest';
import { parseCondition } from '../../shared/alerts/condition-text.ts';
import { derivedSample } from '../storage/testing/derived-sample.ts';
import { runCli } from '../testing/app.ts';
import { Evaluator } from './evaluator.ts';

function raised(text: string, periodNs?: number) {
  const alerts = [];
  const rule = { id: 'rule', name: text, enabled: true, condition: parseCondition(text) };
  derivedSample(new Evaluator(rule, (alert) => alerts.push(alert)), periodNs);
  return alerts.map(({ state, value }) => [state, value]);
}

test('a rule sees a derived series', () => {
  expect(raised('Device memory bandwidth > 5000000')).toEqual([['firing', 9e6]]);
  expect(raised('L3 hit ratio < 80')).toEqual([['firing', 75]]);
  expect(raised('L3 hit ratio < 70')).toEqual([]);
});

test('samples within a millisecond count together', () => {
  expect(raised('Device memory bandwidth > 0', 0.5e6)).toEqual([['firing', 13e6]]);
});

test('watch streams the counters that a derived series needs', async () => {
  const watched = await runCli([
    'watch',
    '--simulate',
    'arc',
    '--when',
    'device memory bandwidth >= 0',
    '--duration',
    '2s',
    '--json',
  ]);
  expect(watched.json().alerts).toMatchObject([
    { state: 'firing', message: expect.stringMatching(/^Device memory bandwidth at/) },
  ]);
});
