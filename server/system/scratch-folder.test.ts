import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { programPath } from './paths.ts';
import { temporaryFolder } from '../testing/app.ts';
import { testEnv } from '../testing/environment.ts';

test.for([
  ['record --simulate arc -o run.zescope', 'simulator'],
  ['capture -o scratch', 'capture'],
])('a second Ctrl-C ends `%s`, and leaves no scratch folder', async ([command, purpose]) => {
  const cwd = temporaryFolder();
  const scratch = path.join(cwd, 'scratch');
  mkdirSync(scratch);
  // The program ignores the first one, and the command waits for it.
  const args = [...command.split(' '), '--', 'sh', '-c', 'trap "" INT; echo started; cat'];
  const child = spawn(process.execPath, [programPath('cli'), ...args], {
    cwd,
    env: { ...testEnv, ZESCOPE_DATA_DIR: temporaryFolder(), TMPDIR: scratch },
  });
  const exited = once(child, 'exit');
  await once(child.stdout, 'data');
  expect(readdirSync(scratch)).toContainEqual(expect.stringContaining(`zescope-${purpose}-`));

  const pressing = setInterval(() => child.kill('SIGINT'), 100);
  onTestFinished(() => (clearInterval(pressing), void child.stdin.end()));
  expect(await exited).toEqual([130, null]);
  expect(readdirSync(scratch)).toEqual([]);
});
