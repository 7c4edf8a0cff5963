import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attemptUntilSettled, settle, timeInterleaved } from './gate.ts';

const THRESHOLD = 0.02;
const noise = fc.sample(fc.noBias(fc.nat(999_999)), 20_011).map((draw) => draw / 1e6);
let draws = 0;

/** A machine whose speed drifts by 20 %, with jitter, and which preempts one launch in ten. */
function machine(jitter: number) {
  const random = () => noise[draws++ % noise.length];
  return (ns: number) => ({
    time: async () => ns * (1 + 0.2 * Math.sin(draws / 900)) * (1 + jitter * random()) * (random() < 0.1 ? 3 : 1),
  });
}

async function gate(
  slowdownOf: (attempt: number) => number,
  { jitter = 0.1, retries = 3, disturbed = (_attempt: number): boolean => false } = {},
) {
  const kernel = machine(jitter);
  const attempts = await attemptUntilSettled({ threshold: THRESHOLD, retries }, async (index) => {
    let rounds = 0;
    const sides = { base: kernel(1e6), candidate: kernel(1e6 * (1 + slowdownOf(index))) };
    const measured = await timeInterleaved(sides, THRESHOLD, {
      onRound: () => rounds++,
      isOverdue: () => rounds >= 100,
    });
    return { ...measured, disturbance: disturbed(index) ? 'throttled' : undefined };
  });
  return { ...settle(attempts, THRESHOLD), attempts: attempts.length };
}

async function repeated(count: number, slowdown: number) {
  const results = [];
  while (results.length < count) results.push(await gate(() => slowdown));
  return results;
}

test('identical kernels pass', async () => {
  expect(new Set((await repeated(40, 0)).map(({ verdict }) => verdict))).toEqual(new Set(['pass']));
});

test('a slowdown of 10 % is caught, and lies in its interval', async () => {
  const results = await repeated(20, 0.1);
  expect(new Set(results.map(({ verdict }) => verdict))).toEqual(new Set(['regression']));
  expect(
    results.filter(({ change: { interval } }) => interval![0] < 0.1 && 0.1 < interval![1]).length,
  ).toBeGreaterThanOrEqual(19);
});

test('one unlucky attempt is no regression', async () => {
  expect((await gate((attempt) => (attempt === 0 ? 0.3 : 0))).verdict).not.toBe('regression');
});

test('too much noise is inconclusive, after the last retry', async () => {
  expect(await gate(() => THRESHOLD, { jitter: 5 })).toMatchObject({ verdict: 'inconclusive', attempts: 4 });
});

test('a disturbed attempt counts for nothing', async () => {
  expect(await gate(() => 0.5, { disturbed: () => true })).toMatchObject({ verdict: 'inconclusive', attempts: 4 });
  expect(await gate((attempt) => (attempt < 2 ? 0.5 : -0.5), { disturbed: (attempt) => attempt < 2 })).toMatchObject({
    verdict: 'pass',
    attempts: 3,
  });
});

test('without retries, only a slowdown gets a second attempt', async () => {
  expect(await gate(() => 0.5, { retries: 0 })).toMatchObject({ verdict: 'regression', attempts: 2 });
  expect(await gate(() => -0.5, { retries: 0 })).toMatchObject({ verdict: 'pass', attempts: 1 });
  expect(await gate(() => 0.5, { retries: 0, disturbed: () => true })).toMatchObject({ attempts: 1 });
  expect(await gate(() => 0.5, { retries: 0, disturbed: (attempt) => attempt > 0 })).toMatchObject({
    verdict: 'inconclusive',
    attempts: 2,
  });
});
