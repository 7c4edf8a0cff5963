// The subject is native/capture/testing/subject.cc. Its buffers start as 0, 1, 2, … 255, which sum to 32,640.
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { nativePath } from '../../system/paths.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';

const subject = nativePath('capture-subject');

const SUMS = {
  threads: 32_640 + 100 * 256,
  // 10 i − 3 + 4 + 5
  events: 10 * 32_640 + 6 * 256,
  // 3 × (256 … 511)
  memory: 3 * (32_640 + 256 * 256),
  // Columns 8 to 15 of rows 12 to 15, which summed to 7,280, become 7 × 100 + 12.
  linked: 32_640 - 7280 + 32 * 712,
};

function projectFolder() {
  const cwd = temporaryFolder();
  mkdirSync(path.join(cwd, 'include'));
  writeFileSync(path.join(cwd, 'include/gain.h'), 'typedef struct { char shift; int factor; } Gain;\r\n');
  return cwd;
}

const capture = (cwd: string, options: string[], ...program: string[]) =>
  runCli(['capture', '-o', 'out', '--json', ...options, '--', ...program], { cwd });

function integersIn(...file: string[]) {
  return [...new Int32Array(new Uint8Array(readFileSync(path.join(...file))).buffer)];
}

const countingFrom = (first: number) => Array.from({ length: 256 }, (_, at) => first + at);

test('a program with several kernels and threads keeps its results, and each kernel replays to them', async () => {
  const cwd = projectFolder();
  const { code, stderr, json } = await capture(cwd, [], subject, ...Object.keys(SUMS));
  for (const [scene, sum] of Object.entries(SUMS)) expect(stderr).toContain(`${scene} ${sum}\n`);
  expect(code).toBe(0);
  expect(json()).toMatchObject({
    captured: ['advance', 'amplify', 'corner', 'mirror'].map((kernel) => ({ kernel, file: `out/${kernel}.json` })),
    skipped: [],
    warnings: [],
  });
  const fields = (kernel: string) => JSON.parse(readFileSync(path.join(cwd, `out/${kernel}.json`), 'utf8'));
  expect(fields('amplify')).toMatchObject({
    args: { gain: { shift: -3, factor: 2 }, bias: [0.1, 45], big: '18446744073709551615' },
    defines: { SCALE: '5' },
    options: '-cl-mad-enable',
  });
  expect(fields('mirror').args).toMatchObject({ out: 'buffer(in)', tile: 16 });
  expect(integersIn(cwd, 'out/mirror.in.bin')).toEqual(countingFrom(256));

  rmSync(path.join(cwd, 'include'), { recursive: true });
  const replay = async (command: string, kernel: string, ...options: string[]) =>
    (await runCli([command, path.join(cwd, `out/${kernel}.json`), '--json', ...options])).json();
  const run = (kernel: string, ...options: string[]) =>
    replay('run', kernel, '--device', 'cpu', '--repeats', '1', ...options);
  const expected = { verdict: 'identical' };
  expect(await run('amplify')).toMatchObject({
    expected,
    buffers: { out: { sum: SUMS.events } },
    threads: { count: 256 / 16, invalid: 0 },
  });
  expect(await run('mirror', '--no-probes')).toMatchObject({ expected, buffers: { in: { sum: SUMS.memory } } });
  expect(await run('corner', '--no-probes')).toMatchObject({ expected, buffers: { grid: { sum: SUMS.linked } } });
  expect((await replay('mix', 'amplify')).stats.wavefronts).toBe(256 / 16);
});

test('the nth launch sees exactly the launches before it, though four threads share its queue and buffer', async () => {
  const cwd = projectFolder();
  const launches = [2, 33, 34, 100];
  const options = ['--kernel', 'advance,absent', '--launch', launches.join(), '--launch', '101'];
  const { json } = await capture(cwd, options, subject, 'threads', 'memory');
  expect(json()).toMatchObject({
    captured: launches.map((launch) => ({ kernel: 'advance', launch })),
    kernels: [
      { name: 'advance', launches: 100 },
      { name: 'mirror', launches: 1 },
    ],
    warnings: [
      'The program launched no kernel "absent". It launched: advance, mirror.',
      'advance has no launch 101: its last was launch 100.',
    ],
  });
  for (const launch of launches) {
    expect(integersIn(cwd, `out/advance-${launch}.values.bin`)).toEqual(countingFrom(launch - 1));
    expect(integersIn(cwd, `out/advance-${launch}.values.expected.bin`)).toEqual(countingFrom(launch));
  }
});

test('what cannot be captured is named, runs as usual and leaves no files', async () => {
  const cwd = projectFolder();
  const { code, stderr, json } = await capture(cwd, [], subject, 'foreign', 'cancelled');
  expect(code).toBe(0);
  // The first two values become 4 and 5.
  expect(stderr).toContain(`foreign ${32_640 - 1 + 9}\n`);
  // CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
  expect(stderr).toContain('cancelled -14\n');
  expect(json().skipped).toMatchObject([
    { kernel: 'advance', reason: expect.stringContaining('It failed') },
    { kernel: 'layered', reason: expect.stringContaining('image2d_array_t in') },
    { kernel: 'overlapping', reason: expect.stringContaining('a and b are overlapping') },
    { kernel: 'precompiled', reason: expect.stringContaining('binary') },
    { kernel: 'shared', reason: expect.stringContaining('SVM') },
  ]);
  expect(readdirSync(path.join(cwd, 'out'))).toEqual([]);
});

test('images and samplers are captured, and replay to the same picture', async () => {
  const cwd = projectFolder();
  expect((await capture(cwd, [], subject, 'pictures')).json().skipped).toEqual([]);
  expect(JSON.parse(readFileSync(path.join(cwd, 'out/shift.json'), 'utf8')).args).toEqual({
    in: '16x16:rgba_int32:@shift.in.bin',
    out: '16x16:rgba_int32:@shift.out.bin',
    sampler: 'nearest,repeat,normalized',
  });
  // The first row's last two pixels were its last and its first.
  expect(integersIn(cwd, 'out/shift.out.expected.bin').slice(56, 64)).toEqual([60, 61, 62, 63, 0, 1, 2, 3]);
  const replay = await runCli('run out/shift.json --device cpu --repeats 1 --no-probes --json'.split(' '), { cwd });
  expect(replay.json().expected).toMatchObject({ verdict: 'identical' });
});

test('a killed child process keeps the launch that it had finished, and no file is overwritten', async () => {
  const cwd = projectFolder();
  mkdirSync(path.join(cwd, 'out'));
  writeFileSync(path.join(cwd, 'out/advance.cl'), 'mine');
  const { code, json } = await capture(cwd, ['--launch', '1,2'], 'sh', '-c', '"$0" crash; exit $?', subject);
  expect(code).toBe(128 + 9);
  expect(json()).toMatchObject({
    captured: [{ launch: 1, file: 'out/advance.2.json' }],
    skipped: [{ launch: 2, reason: expect.stringContaining('ended before') }],
  });
  expect(readFileSync(path.join(cwd, 'out/advance.cl'), 'utf8')).toBe('mine');
});

test('a program without OpenCL keeps its output and exit code, and gets a note', async () => {
  const cwd = temporaryFolder();
  const { code, stdout, stderr } = await runCli(['capture', '-o', 'out', '--', 'sh', '-c', 'echo hi; exit 7'], { cwd });
  expect({ code, stdout }).toEqual({ code: 7, stdout: 'hi\nNo launch was captured.\n' });
  expect(stderr).toContain('did not use OpenCL');
});

test.each([
  [['--launch', '0'], 'a whole number from 1'],
  [['-o', '/dev/null'], 'it is not a folder'],
  [['--device', 'cpu'], 'capture takes no --device'],
])('%j is refused before the program runs', async (options, message) => {
  const cwd = temporaryFolder();
  const { code, json } = await capture(cwd, options, 'touch', 'ran');
  expect(code).toBe(2);
  expect(json().error.message).toContain(message);
  expect(existsSync(path.join(cwd, 'ran'))).toBe(false);
});
