import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { endLease, listLeases } from '../../shared/api/devices.ts';
import { setFrequency } from '../../shared/api/frequency.ts';
import { cancelJob, followJob, getJob } from '../../shared/api/jobs.ts';
import { runKernel } from '../../shared/api/kernels.ts';
import { startStreaming } from '../../shared/api/metrics.ts';
import { removeUser, setRole } from '../../shared/api/team.ts';
import { SOCKET_PATH } from '../../shared/protocol/messages.ts';
import { startServer } from '../api/start.ts';
import { counters } from '../counters/counters.ts';
import { launchOf } from '../kernels/testing/launches.ts';
import { LocalApi } from '../api/local-api.ts';
import { testSimulator } from '../devices/simulator/testing/test-simulator.ts';
import { testApp } from '../testing/app.ts';
import { feed } from '../live/feed.ts';
import { leaseCleanup } from './lease-cleanup.ts';
import { accounts } from './accounts.ts';
import { presence } from './presence.ts';

function lab(...names) {
  const sim = testSimulator('arc');
  const config = { simulate: 'arc', env: sim.env, disconnectGraceMs: 1, allowFrequencyControl: true };
  const { app, api } = testApp({ mode: 'serve', ...config });
  for (const name of names) app.get(accounts).add(name, 'admin');
  app.get(leaseCleanup);
  return {
    ...{ sim, app, api },
    as: (name) => new LocalApi(app, { name, role: 'admin' }),
    held: async () => (await api.call(listLeases, {})).leases.map(({ owner, purpose }) => `${owner}: ${purpose}`),
    /** Opens a page and closes it. Resolves when the grace is over. */
    visit: (name) =>
      new Promise((resolve) => {
        app.get(presence).on('left', (left) => left === name && resolve(left));
        app.get(presence).arrive({ name, role: 'admin' })();
      }),
  };
}

test('a disconnection ends a selection and a place, and leaves a recording and a frequency range, which losing the role ends', async () => {
  const { sim, app, api, as, held, visit } = lab('ada', 'bob', 'cy');
  const recording = { events: ['ComputeBasic'], periodNs: 1e6, owner: 'ada', purpose: 'a recording' };
  await app.get(counters).subscribe(recording);
  await as('ada').call(startStreaming, { device: 0, events: ['ComputeBasic'] });
  await as('ada').call(setFrequency, { device: '0', minMHz: 1000, maxMHz: 1200 });
  for (const name of ['bob', 'cy'])
    await as(name).call(startStreaming, { device: 0, events: ['MemoryProfile'], queue: true });

  const range = 'ada: a changed frequency range';
  await Promise.all([visit('ada'), visit('bob')]);
  await expect.poll(held).toEqual([range, 'ada: a recording (ComputeBasic)', 'cy: the live view (MemoryProfile)']);
  expect(sim.read().frequencyRanges).toMatchObject([{ min: 1000, max: 1200 }]);
  await api.call(removeUser, { name: 'cy' });
  await expect.poll(held).toEqual([range, 'ada: a recording (ComputeBasic)']);
  await api.call(setRole, { name: 'ada', role: 'viewer' });
  await expect.poll(held).not.toContain('ada: a recording (ComputeBasic)');
  expect(sim.read().frequencyRanges).toMatchObject([{ min: 300, max: 2400 }]);
});

test('a laptop that goes silent loses its lease, and one that answers keeps it', async () => {
  const { app, as, held } = lab('asleep', 'awake');
  const server = await startServer(app, { host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  async function open(name, autoPong) {
    const headers = { Authorization: `Bearer ${app.get(accounts).issue(name, 'token', '').secret}` };
    const socket = new WebSocket(new URL(SOCKET_PATH, server.url), { headers, autoPong });
    await once(socket, 'open');
    return socket;
  }
  for (const name of ['asleep', 'awake']) await as(name).call(startStreaming, { device: 0, events: ['ComputeBasic'] });

  vi.useFakeTimers({ toFake: ['setInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const [, awake] = [await open('asleep', false), await open('awake', true)];
  vi.advanceTimersByTime(10_000);
  await once(awake, 'ping');
  // The server reads in order, so by this answer it has the one to its own ping.
  awake.ping();
  await once(awake, 'pong');
  vi.advanceTimersByTime(10_000);
  vi.useRealTimers();

  await expect.poll(held).toEqual(['awake: the live view (ComputeBasic)']);
});

test('someone alone keeps their counters when their page closes', async () => {
  const { api, held, visit } = lab();
  await api.call(startStreaming, { device: 0, events: ['ComputeBasic'] });
  await visit('owner');
  // Changes go in turn, so by the end of this one a lease that was ending has ended.
  await api.call(startStreaming, { device: 0, events: ['ComputeBasic'], yields: true });
  expect(await held()).toEqual(['owner: the live view (ComputeBasic)']);
});

test('kernel jobs take turns by user, know their position, can be cancelled, and never overlap', async () => {
  const { app, api } = testApp();
  const launches = [];
  onTestFinished(app.get(feed).subscribe({ span: (span) => void launches.push(span) }));
  const source = 'kernel void k(global volatile int* a) { while (a[0]); }';
  const leases = async () => (await api.call(listLeases, {})).leases;
  async function submit(name, a = '1:0') {
    const before = (await leases()).length;
    const request = { device: 'cpu', launch: launchOf(source, { args: { a } }), probes: false, warmup: 0, repeats: 3 };
    const job = await new LocalApi(app, { name, role: 'runner' }).call(runKernel, { ...request, timeoutSeconds: 3600 });
    await expect.poll(leases).toHaveLength(before + 1);
    return job;
  }
  const progressOf = async ({ id }) => (await api.call(getJob, { id })).progress.message;

  const endless = await submit('ada', '1:1');
  const [second, third, cys, bobs] = [
    await submit('ada'),
    await submit('ada'),
    await submit('cy'),
    await submit('bob'),
  ];
  expect((await leases()).map(({ owner }) => owner)).toEqual(['ada', 'cy', 'bob', 'ada', 'ada']);
  expect(await progressOf(bobs)).toMatch(/behind 2 jobs$/);
  for (const { id } of [cys, third]) await api.call(cancelJob, { id });
  expect(await progressOf(bobs)).toMatch(/behind 1 job$/);

  await api.call(endLease, (await leases())[0]);
  await expect(followJob(api, endless)).rejects.toThrow('Your kernels lease was ended by owner.');
  await Promise.all([followJob(api, second), followJob(api, bobs)]);
  launches.sort((a, b) => Number(a.startNs - b.startNs));
  expect(launches.map(({ details }) => details.owner).join(' ')).toMatch(/^(bob ){3,}(ada ?){3,}$/);
  expect(launches.filter(({ startNs }, at) => at > 0 && startNs < launches[at - 1].endNs)).toEqual([]);
});
