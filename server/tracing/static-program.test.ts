import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../testing/app.ts';
import { outlivingPause } from './static-program.ts';

test('only a program with no dynamic loader is started through another', () => {
  const [folder, env] = [temporaryFolder(), { PATH: '/usr/bin:/bin' }];
  const write = (name: string, bytes: Buffer | string) => {
    writeFileSync(path.join(folder, name), bytes, { mode: 0o700 });
    return path.join(folder, name);
  };
  // The shell's header, with its first segment alone: the table of segments itself.
  const header = readFileSync('/bin/sh').subarray(0, 4096);
  header.writeUInt16LE(1, 0x38);
  const bare = write('bare', header);
  expect(outlivingPause([bare, 'a'], env).slice(1)).toEqual(['-n', '0', '--', bare, 'a']);
  for (const name of ['sh', write('script', '#!/bin/sh\n')])
    expect(outlivingPause([name, 'a'], env)).toEqual([name, 'a']);
});
