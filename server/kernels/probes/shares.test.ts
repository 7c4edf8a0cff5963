import { expect, test } from 'vitest';
import { coreRows } from '../../../shared/threads/cores.ts';
import { modelOf } from '../../../shared/threads/model.ts';
import { quickestIn } from '../../../shared/threads/reordering.ts';
import { analyseThreads } from '../../../shared/threads/summary.ts';
import { launchTable } from '../../../shared/threads/testing/tables.ts';
import { timingOf } from '../../../shared/threads/timing.ts';
import { OWNER } from '../../app/users.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { testApp } from '../../testing/app.ts';
import { buildProbed, needsShares } from '../run/choose-probes.ts';
import { collectorFor, putTogether, readTable } from '../run/collectors.ts';
import { LoadedLaunch } from '../run/loaded-launch.ts';
import { withDevice } from '../run/session.ts';
import { launchOf } from '../testing/launches.ts';
import { SHARES, shareOf, stitch } from './shares.ts';

const [CORES, SLOTS, WAVE] = [8, 8, 64];
const resources = { units: CORES, threadsPerUnit: 4 * SLOTS, threadsPerGroup: 4 };
const contextOf = (groups) => ({ grid: [groups], record: 'work-group', cores: CORES, resources });

/** Each share comes from a modelled launch of its own, with other origins, in which a cycle lasts 1 ns. */
function roundOf(groups, cycles, seed = 0) {
  const round = launchTable({ groups, cores: CORES, slots: SLOTS });
  round.endTicket = round.ticket;
  delete round.ticket;
  delete round.slot;
  const launchNs = Array.from({ length: SHARES }, (_, share) => {
    const origin = (core) => 2n ** 50n + BigInt((core + 1) * (share + 7)) * 987_654_321n;
    const model = { groups, cores: CORES, slots: SLOTS, origin, seed: 100 * seed + share + 1 };
    const launch = launchTable({ ...model, cycles: (group) => cycles(group, share) });
    const endOf = (id) => launch.trueStartNs[id] + Number(launch.end[id] - launch.start[id]);
    const byEnd = [...launch.group].sort((a, b) => endOf(a) - endOf(b));
    for (const [ticket, id] of byEnd.filter((one) => shareOf(one) === share).entries()) {
      for (const column of ['start', 'end', 'core']) round[column][id] = launch[column][id];
      round.trueStartNs[id] = 1e9 * share + launch.trueStartNs[id];
      round.endTicket[id] = share * groups + ticket;
    }
    return endOf(byEnd.at(-1));
  });
  return [round, launchNs];
}

test('shares make the picture of one launch, even if one of them took twice as long', async () => {
  const [round, launchNs] = roundOf(64 * WAVE, (_, share) => (share === 5 ? 20_000 : 10_000));
  const table = await stitch(round, launchNs);
  expect(table.end.map((end, at) => end - table.start[at])).toEqual(round.end.map((end, at) => end - round.start[at]));
  const repeat = await stitch(...roundOf(64 * WAVE, () => 10_000, 1));
  const { threads, findings } = analyseThreads(table, contextOf(64 * WAVE), [repeat]);
  expect(findings).toEqual([]);
  expect(threads).toMatchObject({ count: 4096, invalid: 0, alignment: { method: 'stitched', domains: CORES } });
  expect(threads.alignment.description).toContain('Put together from 32 launches');
  // 64 waves of 10,000 cycles.
  expect(threads.spanCycles / 640_000).toBeCloseTo(1, 1);
  expect(threads.alignment.errorNs).toBeLessThan(10_000);
  const { occupancy } = modelOf({ table: repeat, context: contextOf(64 * WAVE) }).headline;
  expect(occupancy.mean / WAVE).toBeCloseTo(1, 1);
  expect(coreRows(timingOf(table))[0].peak).toBeNull();
});

test('a straggler in any share is found with its tail, and one that was preempted once is not', async () => {
  const groups = 32 * WAVE;
  const planted = [3, 1000, groups - 1];
  const cycles = (id) => (id === groups - 1 ? 320_000 : planted.includes(id) ? 40_000 : 10_000);
  const table = await stitch(...roundOf(groups, (id) => (id === 77 ? 50_000 : cycles(id))));
  const { findings } = analyseThreads(table, contextOf(groups), [await stitch(...roundOf(groups, cycles, 1))]);
  expect(findings).toMatchObject([{ kind: 'stragglers', groups: planted, confirmed: true }]);
  // The last one starts after 32 waves, and lasts as long again.
  expect(findings[0].evidence.find(({ label }) => label === 'Running alone for').value).toMatch(/last (4[5-9]|5[0-3])/);
});

test('a last wave is measured by what the device holds', async () => {
  const groups = 32 * WAVE + 16;
  const table = await stitch(...roundOf(groups, (id) => (id < 32 * WAVE ? 10_000 : 200_000)));
  const { message } = analyseThreads(table, contextOf(groups)).findings.find(({ kind }) => kind === 'last-wave');
  expect(message).toMatch(/^The last of 33 waves is 25\s?% full/);
});

test.each([
  ['whole records cost 9 %', {}, 40_000, true],
  ['they cost 1.5 %', { cost: 0.015 }, 40_000, false],
  ['their cost is noise', { noise: 0.1 }, 40_000, false],
  ['a launch takes 20 ms', { wallMs: 20 }, 40_000, false],
  ['the outputs vary', { outputs: { verdict: 'unstable' } }, 40_000, false],
  ['a core would get few records', {}, 30_000, false],
])('shares are tried only where they are needed: %s', (_, change, groups, needed) => {
  const trial = { form: { perGroup: true }, cost: 0.09, noise: 0.003, wallMs: 4, outputs: { verdict: 'identical' } };
  expect(needsShares([{ ...trial, ...change }], groups, 132)).toBe(needed);
});

test('on the simulated GPU, a launch records its share, and two rounds record every work-group twice', async () => {
  const { model, env } = testSimulator('arc');
  const text = `kernel void k(global int* a);
  __attribute__((intel_reqd_sub_group_size(8))) kernel void k(global int* a) {
    if (get_local_id(0) + get_local_id(1) > 0) return;
    a[get_group_id(0) + 20 * get_group_id(1)] += 2;
  }`;
  const launch = launchOf(text, { global: '160,30', local: '8,2', args: { a: '300:1' } });
  const context = { user: OWNER, purpose: 'a test', signal: new AbortController().signal, report() {} };
  const { app } = testApp({ simulate: model, env });
  await withDevice(app, { device: 0, timeoutSeconds: 120 }, context, async (session) => {
    const loaded = await LoadedLaunch.load(session, await session.prepare(launch));
    const source = loaded.prepared.probed.find(({ form }) => form.inShares);
    const kernel = await buildProbed(loaded, source);
    const first = await readTable(loaded, await loaded.time(kernel), source.form);
    // The multiples of 0.618034 whose fraction is under 1/32.
    expect([...first.group.filter((_, at) => first.end[at] > 0)]).toEqual([0, 34, 68, 89, 123, 178, 212, 233, 267]);
    expect(await loaded.checkLatest()).toMatchObject({ verdict: 'identical' });

    await session.call('noteGroupCycles', { order: 0, regions: 0, groups: 300 });
    expect(await session.call('takeGroupCycles', null)).toEqual([quickestIn([first], 300)]);

    const collector = collectorFor(loaded, { form: source.form, kernel });
    await collector.time();
    const tables = await putTogether(await collector.collect());
    expect(tables).toHaveLength(2);
    for (const table of tables) {
      expect([...table.group]).toEqual([...Array(300).keys()]);
      expect(analyseThreads(table).threads).toMatchObject({ invalid: 0, alignment: { method: 'stitched' } });
    }
  });
}, 120_000);
