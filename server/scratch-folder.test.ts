import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { programPath } from './paths.ts';
import { temporaryFolder } from './testing/app.ts';
import { testEnv } from './testing/environment.ts';

test('a command that is ended by a second Ctrl-C leaves no scratch folder', async () => {
  const scratch = temporaryFolder();
  // The program ignores the first one, and `record` waits for it.
  const args = ['record', '--simulate', 'arc', '-o', 'run.zescope', '--', 'sh', '-c', 'trap "" INT; echo started; cat'];
  const child = spawn(process.execPath, [programPath('cli'), ...args], {
    cwd: temporaryFolder(),
    env: { ...testEnv, ZESCOPE_DATA_DIR: temporaryFolder(), TMPDIR: scratch },
  });
  const exited = once(child, 'exit');
  await once(child.stdout, 'data');
  expect(readdirSync(scratch)).toEqual([expect.stringMatching(/^zescope-simulator-/)]);

  const pressing = setInterval(() => child.kill('SIGINT'), 100);
  onTestFinished(() => (clearInterval(pressing), void child.stdin.end()));
  expect(await exited).toEqual([130, null]);
  expect(readdirSync(scratch)).toEqual([]);
});
