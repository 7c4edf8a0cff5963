import { existsSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sandbox } from '../../app/sandbox/sandbox.ts';
import { testApp } from '../../testing/app.ts';
import { startRunner } from './runner-process.ts';
import { spareRunner } from './spare-runner.ts';

vi.mock('./runner-process.ts', { spy: true });

const CPU = { kind: 'cpu' };

/** A server whose spare runner is Ann's. */
async function setUp({ skip }) {
  const { app } = testApp({ mode: 'serve' });
  skip(!(await app.get(sandbox)).wrap, 'There is no sandbox here.');
  const spares = app.get(spareRunner);
  vi.mocked(startRunner).mockClear();
  spares.prepare({ name: 'ann' }, CPU);
  await expect.poll(() => startRunner.mock.results).toHaveLength(1);
  const spare = await startRunner.mock.results[0].value;
  const take = async (name, needs = CPU) => {
    const runner = await spares.take({ name }, needs);
    onTestFinished(runner.end);
    return runner;
  };
  return { app, spare, take };
}

test('the spare runner serves its user’s next job, and no later one', async (context) => {
  const { spare, take } = await setUp(context);
  expect(await take('ann')).toBe(spare);
  expect(await take('ann')).not.toBe(spare);
});

test.for([
  ['another user asks', ({ take }) => take('bob')],
  ['the job needs counters', ({ take }) => take('ann', { ...CPU, counters: true })],
  ['it has died', ({ spare, take }) => (spare.child.kill(), spare.child.exited.then(() => take('ann')))],
  [
    'its cache was emptied',
    ({ spare, take }) => (rmSync(spare.cache, { recursive: true, maxRetries: 9 }), take('ann')),
  ],
  ['the server stops', ({ app }) => app.close()],
])('it is ended, and not handed out, when %s', async ([, act], context) => {
  const lab = await setUp(context);
  expect(await act(lab)).not.toBe(lab.spare);
  await lab.spare.child.exited;
  expect(existsSync(lab.spare.folder)).toBe(false);
});
