// The built command on a real pseudo-terminal, and in a pipe.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { programPath } from '../../system/paths.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { testEnv } from '../../testing/environment.ts';

const ZESCOPE = `'${process.execPath}' '${programPath('cli')}'`;

function start(program: string, args: string[], cwd = temporaryFolder()) {
  const child = spawn(program, args, {
    cwd,
    env: { ...testEnv, SHELL: '/bin/sh', ZESCOPE_DATA_DIR: temporaryFolder() },
  });
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  return { child, cwd, output: () => output, code: once(child, 'close').then(([code]) => code) };
}

const inTerminal = (args: string) => start('script', ['-qec', `stty cols 80; exec ${ZESCOPE} ${args}`, '/dev/null']);

/** What is left on the screen, once each line that was rewritten has its last form. */
const screenOf = (output: string) => output.split('\r\n').map((line) => line.split('\r\x1b[K').at(-1)!);

test.each([
  ['devices --simulate max', /(?<![\w-])[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/],
  ['metrics ComputeBasic --simulate arc', /^GPGPU_THREADGROUP_COUNT /m],
  ['telemetry --simulate max', /^Tile 1$/m],
  ['summary sample-h100-heating', /^DramBandwidthUse /m],
  ['recordings', /^sample-h100-heating /m],
  ['mix example:stencil --arg n=16', /^valu_utilization /m],
  ['plan overview --simulate arc --device 7', /^zescope: There is no device/m],
])('`zescope %s` fits 80 columns, and cuts nothing', async (args, whole) => {
  const { code, output } = inTerminal(args);
  await code;
  const screen = screenOf(output());
  expect(screen.filter((line) => line.length > 80 || line.includes('…'))).toEqual([]);
  expect(screen.join('\n')).toMatch(whole);
});

test('a recording shows its progress, and Ctrl-C at the terminal keeps it', async () => {
  const { child, code, cwd, output } = inTerminal('record --simulate arc --duration 1h -o run.zescope');
  await expect.poll(output).toMatch(/Recording \(\d+ s of 1 h\)/);
  child.stdin.write('\x03');
  expect(await code).toBe(0);
  expect(screenOf(output()).join('\n')).not.toContain('Recording (');
  expect(readdirSync(cwd)).toEqual(['run.zescope']);
  expect((await runCli(['summary', 'run.zescope', '--json'], { cwd })).json().state).toBe('complete');
});

test('a command with no end stops, quietly, when its reader has gone', async () => {
  const { child, code, output } = start('sh', ['-c', `exec ${ZESCOPE} watch --simulate arc`]);
  child.stdout.destroy();
  expect([await code, output()]).toEqual([0, '']);
});

test('a log level that does not exist is bad input, and an empty one counts as none', async () => {
  const [wrong, empty] = await Promise.all(
    ['loud', ''].map((ZESCOPE_LOG) => runCli(['examples'], { env: { ZESCOPE_LOG } })),
  );
  expect([wrong.code, wrong.stderr, empty.code]).toEqual([2, expect.stringContaining('trace, debug, info'), 0]);
});

test('output that cannot be written is a failure', async () => {
  const { code, output } = start('sh', ['-c', `exec ${ZESCOPE} examples --json > /dev/full`]);
  expect([await code, output()]).toEqual([3, expect.stringMatching(/^zescope: Cannot write to stdout: ENOSPC.*\n$/)]);
});

test('at a terminal, `serve` prints the URL that signs its owner in', async () => {
  const { child, code, output } = inTerminal('serve --port 0');
  await expect.poll(output).toMatch(/^zescope is at http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}\r$/m);
  child.stdin.write('\x03');
  expect(await code).toBe(0);
});
