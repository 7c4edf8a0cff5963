import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { OWNER } from '../users.ts';
import { Workspace } from '../../kernels/process/workspace.ts';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { visibleVariables } from './variables.ts';
import { viewOf } from './view.ts';

function newHome() {
  const home = temporaryFolder();
  vi.stubEnv('HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const at = (name) => {
    mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    return path.join(home, name);
  };
  const write = (name, text = '') => (writeFileSync(at(name), text), at(name));
  const compile = (name, input, ...flags) => execFileSync('g++', ['-xc', '-', ...flags, '-o', at(name)], { input });
  return { home, at, write, compile };
}

const inSandbox = (env, command, usesDevice = false) =>
  Workspace.use({ app: testApp({ env }).app, user: OWNER }, (workspace) => workspace.run(command, { usesDevice }));

async function visibleOf(env, files) {
  const script = 'for file; do test -e "$file" && echo "$file"; done';
  return (await inSandbox(env, ['sh', '-c', script, 'sh', ...files], 'cpu')).stdout.split('\n').filter(Boolean);
}

test('a program runs through a Spack view, with each dependency in a prefix of its own', async () => {
  const { at, compile } = newHome();
  const linkTo = (name) => [`-L${at(`store/${name}/lib`)}`, `-l${name}`, `-Wl,-rpath,${at(`store/${name}/lib`)}`];
  compile('store/deep/lib/libdeep.so', 'int deep(void) { return 40; }', '-shared');
  compile(
    'store/near/lib/libnear.so',
    'int deep(void); int near(void) { return deep(); }',
    '-shared',
    ...linkTo('deep'),
  );
  compile('store/late/lib/liblate.so', 'int late(void) { return 2; }', '-shared');
  const main = `#include <dlfcn.h>
    int near(void);
    int main(void) { return near() + ((int (*)(void))dlsym(dlopen("liblate.so", RTLD_NOW), "late"))(); }`;
  compile('store/tool-1/bin/tool', main, ...linkTo('near'), '-ldl', `-Wl,-rpath,$ORIGIN/../../late/lib`);
  symlinkSync('tool-1', at('store/latest'));
  symlinkSync('../../store/latest/bin/tool', at('view/bin/tool'));
  expect(await inSandbox({}, [at('view/bin/tool')])).toMatchObject({ code: 42, stderr: '' });
});

test('of a prefix in the home folder, only what its drivers read is shown', async () => {
  const { home, at, write } = newHome();
  const needed = [
    write('.local/lib/libOpenCL.so.1'),
    write('.local/etc/OpenCL/vendors/own.icd', write('pocl/lib64/libpocl.so.2')),
    write('pocl/share/pocl/kernel.bc'),
    write('pocl/bin/llvm-spirv-19'),
    write('oneapi/libintelocl.so'),
    write('driver/libze_intel_gpu.so.1'),
  ];
  const hidden = ['.ssh/id', '.local/share/keyrings/login', '.local/bin/backup', '.local/etc/key', 'pocl/notes'];
  const env = {
    LD_LIBRARY_PATH: [at('.local/lib'), home, path.dirname(home)].join(':'),
    PATH: `${at('.local/bin')}:${process.env.PATH}`,
    OCL_ICD_FILENAMES: at('oneapi/libintelocl.so'),
    ZEL_LIBRARY_PATH: at('driver'),
  };
  expect(await visibleOf(env, [...needed, ...hidden.map((name) => write(name))])).toEqual(needed);
});

test('the home folder is not shown under another name', async () => {
  const { home, write } = newHome();
  const alias = path.join(temporaryFolder(), 'alias');
  symlinkSync(home, alias);
  expect(await visibleOf({ LD_LIBRARY_PATH: alias }, [write('key'), path.join(alias, 'key')])).toEqual([]);
});

test.each([
  ['level-zero', true],
  ['nvidia', true],
  ['cpu', false],
  [false, false],
])('for a %s device, WSL’s GPU node is passed in: %s', (device, passed) => {
  expect(viewOf({ program: 'sh', env: {}, device }).nodes.includes('/dev/dxg')).toBe(passed);
});

test('the settings of Intel’s stack get through, and its debug settings only when it would read them', () => {
  const always = ['ZEX_NUMBER_OF_CCS', 'ZEL_LIBRARY_PATH', 'NEO_CACHE_PERSISTENT', 'OverrideDefaultFP64Settings'];
  const debug = ['NEOReadDebugKeys', 'Force32bitAddressing', 'EnableL3FlushAfterPostSync'];
  const names = [...always, 'IGC_EnableDPEmulation', ...debug, 'NEO_CACHE_DIR', 'ZESCOPE_TOKEN', 'AWS_SECRET', 'USER'];
  const passed = (value) => Object.keys(visibleVariables(Object.fromEntries(names.map((name) => [name, value]))));
  expect(passed('0')).toEqual([...always, 'IGC_EnableDPEmulation']);
  expect(passed('1')).toEqual([...always, 'IGC_EnableDPEmulation', ...debug]);
});
