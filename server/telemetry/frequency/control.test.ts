import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { getFrequency, setFrequency } from '../../../shared/api/frequency.ts';
import { describeHold } from '../../../shared/telemetry/text.ts';
import { arbiter } from '../../devices/arbiter.ts';
import { describeLoaders, testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { serve } from '../../testing/serve.ts';
import { simulated } from '../testing/watch.ts';
import { frequencyControl } from './control.ts';

const rangesOf = (sim) => sim.read().frequencyRanges.map(({ min, max }) => [min, max]);
const journalOf = (dataDir) =>
  existsSync(path.join(dataDir, 'frequency')) ? readdirSync(path.join(dataDir, 'frequency')) : [];
const ARC = [[300, 2400]];

async function controlled(model, conditions = {}, config = {}) {
  const machine = simulated(model, conditions, { allowFrequencyControl: true, ...config });
  const [{ uuid, name }] = (await machine.service.samplers[0].discover()).cards;
  const device = { uuid, name, kind: 'level-zero' };
  const control = machine.app.get(frequencyControl);
  const set = (minMHz, maxMHz, more) =>
    control.set(device, { minMHz, maxMHz, owner: 'ada', durationSeconds: 600, ...more });
  return { ...machine, device, control, set, journal: () => journalOf(machine.app.config.dataDir) };
}

describeLoaders(({ env }) => {
  test('sets one tile, reads back what was granted, and restores the first original at exit', async () => {
    const { sim, app, set, journal } = await controlled('max', { noDefaultFrequencies: true }, { env });
    const original = rangesOf(sim);
    await set(100, 900, { tile: 1 });
    const { domains, hold } = await set(1010, 1190, { tile: 1 });

    expect(rangesOf(sim)).toEqual([original[0], [1000, 1200], original[2], original[3]]);
    expect(domains.find(({ tile, name }) => tile === 1 && name === 'GPU').range.value).toEqual({
      minMHz: 1000,
      maxMHz: 1200,
    });
    expect(hold.originals[1]).toEqual({ tile: 1, minMHz: 200, maxMHz: 1600 });
    await expect(set(500, 600, { owner: 'bob' })).rejects.toThrow(/held by ada/);
    await app.close();
    expect([rangesOf(sim), journal(), sim.read().violations]).toEqual([original, [], []]);
  });
});

test('restores when the lease ends', async () => {
  const { sim, app, set, journal } = await controlled('arc');
  await set(800, 800, { durationSeconds: 0.05 });
  expect(sim.read().calls.zesFrequencySetRange).toBeGreaterThan(0);
  await expect.poll(() => app.get(arbiter).leases()).toEqual([]);
  expect([rangesOf(sim), journal()]).toEqual([ARC, []]);
});

test('each tile keeps its own time, and can be restored alone', async () => {
  const { sim, app, control, device, set, journal } = await controlled('max');
  const gpus = () => rangesOf(sim).slice(0, 2);
  const ORIGINAL = [200, 1600];
  await set(800, 900, { tile: 0, durationSeconds: 28_800 });
  await set(1000, 1100, { tile: 1, durationSeconds: 0.05 });
  await expect.poll(gpus).toEqual([[800, 900], ORIGINAL]);
  const { hold } = await control.state(device);
  expect(hold.untilMs - Date.now()).toBeGreaterThan(28_000_000);
  expect(describeHold(hold)).toMatch(/^Tile 0 is set by ada until [^T]*$/);

  await set(1000, 1100, { tile: 1 });
  await control.restore(device, 0);
  expect(gpus()).toEqual([ORIGINAL, [1000, 1100]]);
  await control.restore(device, 1);
  expect([gpus(), journal(), app.get(arbiter).leases()]).toEqual([[ORIGINAL, ORIGINAL], [], []]);
});

test('pins the clock for some work, and restores it even if the work fails', async () => {
  const { sim, control, device } = await controlled('arc');
  const work = async (grantedMHz) => {
    expect([grantedMHz, rangesOf(sim)]).toEqual([1200, [[1200, 1200]]]);
    await expect(control.restore(device)).rejects.toThrow(/pinned by ada/);
    throw new Error('The kernel crashed.');
  };
  await expect(control.pinned({ device: device.uuid, mhz: 1210, owner: 'ada' }, work)).rejects.toThrow(
    'The kernel crashed.',
  );
  expect(rangesOf(sim)).toEqual(ARC);
});

test('a refusal names its cause and changes nothing', async () => {
  const { sim, app, api, set, journal } = await controlled('arc');
  const refused = async (attempt, error) => {
    await expect(attempt).rejects.toMatchObject(error);
    expect([rangesOf(sim), journal(), app.get(arbiter).leases()]).toEqual([ARC, [], []]);
  };
  await refused(api.call(setFrequency, { device: '0', minMHz: 900, maxMHz: 800 }), { kind: 'input' });
  await refused(set(3000, 4000), { kind: 'input', message: expect.stringContaining('300 to 2400') });
  await refused(set(800, 900, { tile: 1 }), { kind: 'input' });
  sim.set({ frequencyDenied: true });
  await refused(set(800, 900), { kind: 'denied', fix: expect.stringContaining('root') });
  sim.set({ frequencyDenied: false });
  app.config.allowFrequencyControl = false;
  await refused(set(800, 900), { kind: 'denied', fix: expect.stringContaining('--allow-frequency-control') });
});

test('undoes a range that was half written', async () => {
  const { sim, set, journal } = await controlled('arc', { frequencyHalfWritten: true });
  await expect(set(800, 900)).rejects.toThrow(/did not set/);
  expect([rangesOf(sim), journal()]).toEqual([ARC, []]);
});

test('changes nothing when the original cannot be saved, or an earlier one cannot be read', async () => {
  const { sim, app, device, set } = await controlled('arc');
  const file = path.join(app.config.dataDir, 'frequency', `${device.uuid}.json`);
  mkdirSync(path.dirname(file));
  writeFileSync(file, '{"version": 2}');
  await expect(set(800, 900)).rejects.toThrow(/newer zescope/);
  expect(readFileSync(file, 'utf8')).toBe('{"version": 2}');

  const notAFolder = await controlled('arc', {}, { dataDir: file });
  await expect(notAFolder.set(800, 900)).rejects.toThrow(/cannot be saved/);
  expect([rangesOf(sim), rangesOf(notAFolder.sim)]).toEqual([ARC, ARC]);
});

test("restores at the next start after kill -9, but leaves a living server's change alone", async () => {
  const sim = testSimulator('arc');
  const options = { env: sim.env, dataDir: temporaryFolder() };
  const server = await serve(['--allow-frequency-control'], options);
  onTestFinished(() => server.stop('SIGKILL'));
  const set = await runCli(['frequency', '--server', server.url, '--set', '800-1200', '--json']);
  expect(set.json().devices[0].domains[0].range).toEqual({ value: { minMHz: 800, maxMHz: 1200 } });

  const rival = await runCli(
    ['frequency', '--allow-frequency-control', '--set', '500', '--data-dir', options.dataDir],
    options,
  );
  expect(rival).toMatchObject({ code: 3, stderr: expect.stringContaining(`process ${server.pid}`) });
  await server.stop('SIGKILL');
  expect(rangesOf(sim)).toEqual([[800, 1200]]);

  const next = await serve([], options);
  onTestFinished(() => next.stop());
  expect([rangesOf(sim), journalOf(options.dataDir)]).toEqual([ARC, []]);
  expect((await next.api.call(getFrequency, { device: '0' })).unavailable.message).toMatch(/is off/);
});
