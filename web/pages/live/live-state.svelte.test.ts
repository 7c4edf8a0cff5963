// @vitest-environment happy-dom
import { flushSync } from 'svelte';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { planEvents } from '../../../shared/counters/planner.ts';
import { catalogueOf } from '../../../shared/counters/testing/catalogues.ts';
import { columnOf, metricsOf } from '../../../shared/counters/catalogue.ts';
import { seriesOf } from '../../../shared/model/series.ts';
import { connection } from '../../core/connection.svelte.ts';
import { router } from '../../core/router.svelte.ts';
import { session } from '../../core/session.svelte.ts';
import { FakeSocket } from '../../core/testing/socket.ts';
import { LiveState } from './live-state.svelte.ts';

const server = vi.hoisted(() => ({ streams: [], series: [], call: undefined }));
vi.mock('../../core/api.ts', () => ({
  api: { call: (...args) => server.call(...args) },
  serverUrl: 'http://lab.test/',
}));

const groups = [
  { name: 'Basic', metrics: ['GpuBusy', 'Hits', 'QueryBeginTime'] },
  { name: 'Memory', metrics: ['GpuBusy', 'Reads'] },
];
const catalogues = [0, 1].map((deviceIndex) => catalogueOf(groups, { deviceIndex, tiles: 2 }));
for (const { metrics } of catalogues) metrics.find(({ name }) => name === 'QueryBeginTime').aggregation = 'none';
const devices = catalogues.map(({ device, deviceIndex }) => ({
  uuid: device,
  index: deviceIndex,
  tiles: 2,
  unavailable: {},
}));

function startStreams({ device, events, yields = false }) {
  const defaults = catalogues.filter((one) => device === 'all' || one.device === device);
  for (const group of planEvents(catalogues, events, { defaults }).passes[0].groups) {
    const holder = { owner: yields ? 'server' : 'ada', live: true, yields, metrics: group.metrics };
    const table = { device: group.device, tile: group.tile ?? 0, group: group.name, kind: 'counters', periodNs: 1e6 };
    const [catalogue] = catalogues;
    const columns = metricsOf(
      catalogue,
      catalogue.groups.find(({ name }) => name === group.name),
    );
    server.streams = [
      ...server.streams.filter((other) => other.device !== group.device),
      { ...table, holders: [holder] },
    ];
    server.series = [...server.series, ...seriesOf({ ...table, columns: columns.map(columnOf) })];
  }
}

server.call = async ({ method, path }, input) => {
  if (path === '/devices') return { devices };
  if (path === '/devices/:device/metrics') return catalogues.find(({ device }) => device === input.device);
  if (method === 'PUT') startStreams(input);
  if (method === 'DELETE') server.streams = server.streams.filter(({ device }) => device !== input.device);
  return { streams: server.streams, stops: [], leases: [] };
};

/** Lets the page make its requests, and tells it what came of them. */
async function settle() {
  for (let round = 0; round < 3; round++) {
    flushSync();
    await new Promise((resolve) => setTimeout(resolve));
    await FakeSocket.last.receive({ type: 'topic', name: 'streams', value: server.streams });
    await FakeSocket.last.receive({ type: 'index', source: 'live', index: { series: server.series } });
  }
}

/** A server that has just started streams its overview on the first card. */
async function startServer() {
  server.streams = [];
  startStreams({ device: 'uuid-0', events: ['Hits'], yields: true });
  connection.state = 'disconnected';
  flushSync();
  await connection.open();
  await FakeSocket.last.receive({ type: 'welcome', version: 1 });
  await settle();
}

let closePage;
async function openPage(link = '#/live') {
  closePage?.();
  router.go(link);
  let live;
  closePage = $effect.root(() => void (live = new LiveState()));
  await settle();
  return live;
}

const streaming = () => server.streams.map(({ device, holders }) => `${device} ${holders[0].metrics}`).sort();
const tracksOf = (live) => [...new Set(live.tracks.map((id) => id.replace(/\/\w+\/(\w+)$/, ' $1')))];

beforeEach(async () => {
  vi.useFakeTimers({ toFake: ['setInterval'] });
  FakeSocket.install();
  sessionStorage.clear();
  session.info = { user: { name: 'ada', role: 'runner' } };
  server.series = [];
  await startServer();
  onTestFinished(() => void (closePage = closePage?.()));
});

test('a link shows its own counters, whatever is streamed when it is opened', async () => {
  let live = await openPage();
  live.view.range = [0, 1e9];
  await settle();
  const defaultLink = new URL(router.link).hash;
  live.select(['Reads']);
  await settle();
  const ownLink = new URL(router.link).hash;

  session.info = { user: { name: 'vic', role: 'viewer' } };
  live = await openPage(defaultLink);
  expect([streaming(), tracksOf(live)]).toEqual([['uuid-0 Reads'], ['uuid-0/0 Hits']]);
  await startServer();
  live = await openPage(ownLink);
  expect([streaming(), tracksOf(live)]).toEqual([['uuid-0 Hits'], ['uuid-0/0 Reads']]);
});

test('a counter keeps what an earlier group supplied, and its place among the tracks', async () => {
  const live = await openPage();
  live.select(['GpuBusy', 'Reads']);
  await settle();
  expect(live.tracks).toEqual(['uuid-0/0/Basic/GpuBusy', 'uuid-0/0/Memory/GpuBusy', 'uuid-0/0/Memory/Reads']);
});

test('selected counters resume after a reload and a restart of the server', async () => {
  (await openPage()).select(['Reads']);
  await settle();
  await openPage(new URL(router.link).hash);
  await startServer();
  expect(streaming()).toEqual(['uuid-0 Reads']);
});

test('stopped counters stay stopped after a look at another card, or at all of them', async () => {
  const live = await openPage();
  live.select(['Reads']);
  await settle();
  live.stop();
  for (const device of ['uuid-1', 'all', 'uuid-0']) {
    await settle();
    live.chooseDevice(device);
  }
  await settle();
  expect(server.streams.map(({ device }) => device)).toEqual(['uuid-1']);
  expect(live.counters).toEqual(['Reads']);
});

test('a page says when another of the same user has replaced its counters, and can take them back', async () => {
  const live = await openPage();
  live.select(['Hits']);
  await settle();
  live.select(['Reads']);
  flushSync();
  expect(live.replaced).toBe(false);
  await settle();
  startStreams({ device: 'uuid-0', events: ['Hits'] });
  await settle();
  expect([live.replaced, tracksOf(live)]).toEqual([true, ['uuid-0/0 Reads']]);
  live.stream();
  await settle();
  expect([live.replaced, streaming()]).toEqual([false, ['uuid-0 Reads']]);
});

test('a counter that can draw nothing says why', async () => {
  const live = await openPage('#/live?v=1&tile=0');
  live.select(['Hits', 'QueryBeginTime', 'Reads', 'GpuBusy:tile=1']);
  await settle();
  expect(live.missing).toEqual([
    { name: 'QueryBeginTime', reason: 'a timestamp, an address or a code cannot be drawn' },
    { name: 'Reads', reason: expect.stringMatching(/^pass \d has not run yet$/) },
    { name: 'GpuBusy:tile=1', reason: 'tile 1 is not in view' },
  ]);
});

test('a counter may name another card, which streams it until it is removed', async () => {
  const live = await openPage();
  live.select(['Hits', 'Reads:device=1']);
  await settle();
  expect(streaming()).toEqual(['uuid-0 Hits', 'uuid-1 Reads']);
  expect([live.runningPass, tracksOf(live)]).toEqual([0, ['uuid-0/0 Hits', 'uuid-1/0 Reads']]);
  live.select(['Hits']);
  await settle();
  expect(streaming()).toEqual(['uuid-0 Hits']);
});

test('the damaged fields of a link take their defaults', async () => {
  const live = await openPage('#/live?v=1&events=["Reads","Reads"]&range=[-1e30,1e30]&tile=1');
  expect(live.view).toMatchObject({ events: undefined, range: undefined, tile: 1 });
});
