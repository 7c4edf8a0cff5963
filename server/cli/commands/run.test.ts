import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../system/paths.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { loadLaunch, loadProgram } from '../../kernels/launch-file.ts';

function folderWith(files: Record<string, string | Buffer>) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

test('run gives its figures as JSON, and what it saves is what a launch file can expect', async () => {
  const cwd = folderWith({
    'src/saxpy.cl':
      '#include "real.h"\nkernel void saxpy(real a, global const real* x, global real* y) { int i = get_global_id(0); y[i] += a * x[i]; }',
    'inc/real.h': 'typedef T real;',
    'check.json': JSON.stringify({
      source: 'src/saxpy.cl',
      include: ['inc'],
      defines: { T: 'float' },
      global: 100,
      args: { a: 2, x: '100:iota', y: '100:1' },
      expected: { y: '@y.npy' },
    }),
  });
  const launch = [
    '--global',
    'N',
    '--local',
    '10',
    '-DN=100',
    '-D',
    'T=float',
    '-I',
    'inc',
    '--arg',
    'a=2',
    '--arg',
    'x=N:iota',
    '--arg',
    'y=N:1',
  ];
  const common = ['--device', 'cpu', '--repeats', '2', '--json'];
  const first = await runCli(['run', 'src/saxpy.cl', ...launch, ...common, '--save', 'y=y.npy', '-o', 'run.zescope'], {
    cwd,
  });
  expect(first.code).toBe(0);
  expect(first.json()).toMatchObject({
    device: { name: expect.any(String), simulated: false },
    time: { medianNs: expect.any(Number) },
    threads: { count: 10, invalid: 0, spanCycles: expect.any(Number), cycles: { p99: expect.any(Number) } },
    findings: expect.any(Array),
    buffers: { x: { sum: 4950, changed: false }, y: { sum: 10_000, changed: true } },
  });
  expect((await runCli(['summary', 'run.zescope', '--json'], { cwd })).json().threads).toMatchObject({ count: 10 });

  const golden = readFileSync(path.join(cwd, 'y.npy'));
  const changed = await runCli(['run', 'check.json', ...common, '--no-probes', '--arg', 'a=3', '--save', 'y=./y.npy'], {
    cwd,
  });
  expect(changed.code).toBe(1);
  expect(changed.stderr).toContain('y was not saved');
  expect(readFileSync(path.join(cwd, 'y.npy'))).toEqual(golden);
  expect(changed.json().expected.message).toBe('The outputs differ: y[1] is 4 against 3, and 98 more values differ.');
});

test('the H100 sample opens without a GPU, and its stragglers are the last row and column of its 49 × 49 groups', async () => {
  const { threads, findings } = (
    await runCli(['summary', path.join(packageRoot, 'examples/samples/h100-gemm.zescope'), '--json'])
  ).json();
  expect(threads).toMatchObject({ count: 49 * 49 * 8, invalid: 0 });
  const onEdge = [...Array(49 * 49).keys()].filter((group) => group % 49 === 48 || group >= 48 * 49);
  expect(findings).toContainEqual(expect.objectContaining({ kind: 'stragglers', groups: onEdge }));
});

test('a compile error exits with 2, at its line and with the way to fix it', async () => {
  const cwd = folderWith({ 'k.cl': '\nkernel void k(global int* a) { a[0] = TILE; }' });
  const { code, stderr } = await runCli(['run', 'k.cl', '--global', '1', '--arg', 'a=1'], { cwd });
  expect(code).toBe(2);
  expect(stderr).toContain(
    "k.cl:2:39: error: use of undeclared identifier 'TILE'\nDefine TILE, as with -D TILE=VALUE.",
  );
});

test.each([
  ['a BOM and CRLF', Buffer.from('\uFEFF// é\r\nint a;\r\n')],
  ['no-break spaces', Buffer.from('// é\nint\u00A0a;\n')],
  ['Latin-1', Buffer.from('// é\nint a;\n', 'latin1')],
  ['UTF-16', Buffer.from('\uFEFF// é\r\nint a;\r\n', 'utf16le')],
  ['big-endian UTF-16', Buffer.from('\uFEFF// é\nint a;\n', 'utf16le').swap16()],
])('a source saved with %s reads as a clean one', (_, bytes) => {
  expect(loadProgram(path.join(folderWith({ 'k.cl': bytes }), 'k.cl')).files).toEqual({ 'k.cl': '// é\nint a;\n' });
});

test('a source in UTF-16 with no BOM is refused', () => {
  const file = path.join(folderWith({ 'k.cl': Buffer.from('int a;', 'utf16le') }), 'k.cl');
  expect(() => loadProgram(file)).toThrow('no byte order mark');
});

test.each([
  ['{"source": "k.cl", "global": 1, "version": 2}', 'needs a newer zescope'],
  ['{"source": "k.cl", "global": 1, "version": "1"}', 'version: must be the number 1, without quotes'],
  ['{"source": "k.cl", "global": 1, "args": {"a": null}}', 'args.a: is null, but takes a number'],
  ['{"source": "k.cl", "global": 1, "locale": 1}', 'k.json: there is no field "locale"'],
  ['{"source": "gone.cl", "global": 1}', 'there is no such file'],
  ['{"source": "k.cl"}', 'no global size'],
  ['{"source": "k.cl",', 'not valid JSON'],
  ['{\n"source": "k.cl",\n}', 'at line 3'],
])('the launch file %s is refused', (text, message) => {
  expect(() => loadLaunch(path.join(folderWith({ 'k.cl': '', 'k.json': text }), 'k.json'))).toThrow(message);
});
