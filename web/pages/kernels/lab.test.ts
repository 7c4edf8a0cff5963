// @vitest-environment happy-dom
import { beforeEach, expect, test, vi } from 'vitest';
import { newContent } from './draft/content.ts';

const SOURCE = '__kernel void add(__global int* a) {} __kernel void scale(__global int* b) {}';
const device = { uuid: 'cpu', unavailable: {} };
const server = vi.hoisted(() => ({ jobs: {}, runs: {}, cancelled: [], hangs: false, call: undefined }));
vi.mock('../../core/api.ts', () => ({ api: { call: (...args) => server.call(...args) } }));
vi.mock('../../core/state.ts', () => ({ devices: () => [device] }));

function signaturesIn(text) {
  return [...text.matchAll(/void (\w+)\(__global int\* (\w+)/g)].map(([, name, buffer]) => ({
    name,
    dimensions: 1,
    parameters: [{ name: buffer, kind: 'buffer', type: { kind: 'scalar', scalar: 'int', size: 4 } }],
  }));
}

function startJob(result) {
  const id = `job${Object.keys(server.jobs).length}`;
  const progress = { message: 'Timing' };
  return (server.jobs[id] = {
    id,
    revision: 0,
    progress,
    ...(server.hangs ? { state: 'running' } : { state: 'done', result }),
  });
}

server.call = async ({ method, path }, input) => {
  const { launch } = input;
  if (path === '/kernels/inspect') return { kernels: signaturesIn(input.files[input.source]) };
  if (path === '/kernels/sweeps') {
    const points = [{ defines: { TS: '64' }, local: [64], localExpression: launch.local }];
    return startJob({ kernel: launch.kernel, points });
  }
  if (path === '/kernels/runs') {
    const recording = `run${Object.keys(server.runs).length}`;
    const threads = { regions: [{ name: 'loop', share: launch.seed / 10 }] };
    return startJob((server.runs[recording] = { recording, device, launch, kernel: launch.kernel, threads }));
  }
  if (path.startsWith('/recordings/')) return { result: server.runs[input.id], launch: server.runs[input.id].launch };
  if (method === 'DELETE') return server.cancelled.push(input.id);
  return input.after === undefined ? server.jobs[input.id] : new Promise(() => {});
};

/** Loads the page's modules anew, with only the browser's storage left of the load before. */
async function loadPage() {
  vi.resetModules();
  const modules = ['./lab.svelte.ts', './actions.ts', './source-links.svelte.ts', '../../ui/toasts.svelte.ts'];
  const page = {};
  for (const name of modules) Object.assign(page, await import(name));
  await page.lab.inspect();
  return page;
}

async function pageWithSource() {
  const page = await loadPage();
  page.openDraft({ content: { ...newContent('k.cl', SOURCE), defines: { TS: '16' }, local: 'TS' } });
  await page.lab.inspect();
  return page;
}

function chooseKernel(lab, name) {
  lab.draft.content.kernel = name;
  lab.fillForm();
}

beforeEach(() => {
  localStorage.clear();
  sessionStorage.clear();
  Object.assign(server, { jobs: {}, runs: {}, cancelled: [], hangs: false });
});

test('the editor’s region costs are those of the last run, with or without the thread view', async () => {
  const { lab, SourceLinks } = await pageWithSource();
  const links = new SourceLinks();
  await lab.start();
  links.costs = [{ name: 'loop', share: 0.9 }];
  lab.draft.content.seed = 3;
  await lab.start();
  expect(links.costs).toEqual([{ name: 'loop', share: 0.3 }]);
});

test.each([
  ['another kernel of the file', (lab) => (lab.draft.content.kernel = 'scale')],
  ['an include folder', (lab) => (lab.draft.content.include = ['lib'])],
  ['an expected output', (lab) => (lab.draft.content.expected = { a: '4:1' })],
  ['other bytes in a data file', (lab) => (lab.draft.data = { 'a.bin': Uint8Array.of(2) })],
])('%s makes the run old', async (_, change) => {
  const { lab } = await pageWithSource();
  lab.draft.data = { 'a.bin': Uint8Array.of(1) };
  await lab.start();
  expect(lab.isRunCurrent).toBe(true);
  change(lab);
  expect(lab.isRunCurrent).toBe(false);
});

test('a sweep’s point leaves a local size that follows a define as it is, and others can still be tried', async () => {
  const { lab } = await pageWithSource();
  await lab.startSweep({ locals: [], defines: { TS: ['64'] } });
  lab.applyPoint(lab.sweepOfKernel.points[0]);
  expect(lab.launch).toMatchObject({ local: 'TS', defines: { TS: '64' } });
  expect(lab.isSweepCurrent).toBe(true);
});

test('a sweep cannot be applied to an edited source, and is not shown for another kernel', async () => {
  const { lab } = await pageWithSource();
  await lab.startSweep({ locals: [], defines: { TS: ['64'] } });
  lab.draft.content.files['k.cl'] += ' ';
  expect([lab.isSweepCurrent, lab.sweepOfKernel?.kernel]).toEqual([false, 'add']);
  lab.draft.content.files['k.cl'] = '__kernel void pasted(__global int* c) {}';
  await lab.inspect();
  expect(lab.sweepOfKernel).toBeUndefined();
});

test('other bytes in a data file make the sweep old', async () => {
  const { lab } = await pageWithSource();
  lab.draft.data = { 'a.bin': Uint8Array.of(1) };
  await lab.startSweep({ locals: [], defines: { TS: ['64'] } });
  expect(lab.isSweepCurrent).toBe(true);
  lab.draft.data = { 'a.bin': Uint8Array.of(2) };
  expect(lab.isSweepCurrent).toBe(false);
});

test('a reload keeps the sweep, the run to compare with, the settings and other kernels’ forms', async () => {
  const { lab } = await pageWithSource();
  lab.draft.content.global = '777';
  chooseKernel(lab, 'scale');
  Object.assign(lab.settings, { repeats: 7, events: ['XVE_ACTIVE'] });
  await lab.start();
  await lab.start();
  await lab.startSweep({ locals: ['8'], defines: {} });
  lab.save();

  const { lab: reloaded, openRun } = await loadPage();
  await openRun('run1');
  expect(reloaded.settings).toMatchObject({ repeats: 7, events: ['XVE_ACTIVE'] });
  expect([reloaded.previousRun, reloaded.sweepOfKernel.kernel, reloaded.isSweepCurrent]).toEqual([
    'run0',
    'scale',
    true,
  ]);
  chooseKernel(reloaded, 'add');
  expect(reloaded.launch).toMatchObject({ global: '777', local: 'TS' });
});

test('a reload during a stuck run shows its progress, and can cancel it', async () => {
  const { lab } = await pageWithSource();
  server.hangs = true;
  void lab.start();
  await expect.poll(() => lab.run.progress).toBeDefined();
  lab.save();

  const { lab: reloaded, resumeJobs } = await loadPage();
  void resumeJobs();
  await expect.poll(() => reloaded.run.progress).toEqual({ message: 'Timing' });
  reloaded.run.cancel();
  expect(server.cancelled).toEqual(['job0']);
});

test('going back to an earlier run says where edits since the last one are, and offers them back', async () => {
  const { lab, openRun, toasts } = await pageWithSource();
  await lab.start();
  await lab.start();
  await openRun('run0');
  expect(toasts.shown).toEqual([]);

  lab.draft.content.files['k.cl'] += '// edited';
  await openRun('run1');
  expect(toasts.shown).toMatchObject([{ message: 'add in k.cl is kept under Open, with your edits.' }]);
  toasts.shown[0].action.run();
  expect(lab.launch.files['k.cl']).toContain('// edited');
});
