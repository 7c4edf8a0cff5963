import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { locateExample } from '../../kernels/examples.ts';
import { loadLaunch } from '../../kernels/launch-file.ts';

test('a copy of an example is the same launch, and a copy that was edited is never replaced', async () => {
  const cwd = temporaryFolder();
  const copy = () => runCli(['examples', 'copy', 'reduction', '-o', 'mine'], { cwd });
  expect((await copy()).code).toBe(0);
  expect(readdirSync(path.join(cwd, 'mine'))).toEqual(['reduction.cl', 'reduction.json', 'zescope.h']);
  const { $schema, ...shipped } = loadLaunch(locateExample('example:reduction'));
  expect(loadLaunch(path.join(cwd, 'mine/reduction.json'))).toEqual(shipped);

  const source = path.join(cwd, 'mine/reduction.cl');
  writeFileSync(source, 'edited');
  expect(await copy()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('mine/reduction.cl is already there'),
  });
  expect(readFileSync(source, 'utf8')).toBe('edited');
});

test('the path of an example, typed where there is none, leads to its name', () => {
  expect(() => loadLaunch(path.join(temporaryFolder(), 'examples/gemm.json'))).toThrow(
    expect.objectContaining({ fix: expect.stringContaining('example:gemm') }),
  );
});
