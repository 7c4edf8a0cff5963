import { expect, test } from 'vitest';
import { followJob } from '../../../shared/api/jobs.ts';
import { sweepKernel } from '../../../shared/api/kernels.ts';
import { measuring } from '../../../shared/kernels/launch.ts';
import { OWNER } from '../../app/users.ts';
import { testApp } from '../../testing/app.ts';
import { LoadedLaunch } from './loaded-launch.ts';
import { withDevice } from './session.ts';
import { launchOf } from '../testing/launches.ts';

const PUT = 'kernel void put(global int* out, int at, int value) { out[at] = value; }';

test('a define that only a setup launch uses makes points of its own', async () => {
  const { api } = testApp();
  const launch = launchOf(PUT, {
    args: { out: '2', at: 0, value: 7 },
    setup: [{ global: 1, args: { at: 1, value: 'FIRST' } }],
    defines: { FIRST: 1 },
  });
  const request = { device: 'cpu', warmup: 0, repeats: 1, launch, defines: { FIRST: [1, 2] } };
  const { points } = await followJob(api, await api.call(sweepKernel, request));
  expect(points.map(({ defines, outputs }) => [defines.FIRST, outputs.verdict])).toEqual([
    [1, 'identical'],
    [2, 'different'],
  ]);
});

test('a launch that fails to load leaves no buffer in a runner that goes on', async () => {
  const context = { user: OWNER, purpose: 'a test', signal: new AbortController().signal, report() {} };
  await withDevice(testApp().app, measuring.parse({ device: 'cpu' }), context, async (session) => {
    const pastTheEnd = await session.prepare(launchOf(PUT, { args: { out: '2', at: 2, value: 7 } }));
    await expect(LoadedLaunch.load(session, pastTheEnd)).rejects.toThrow('Out of bounds');
    expect(await session.call('summarize', 0)).toEqual({});
  });
});
