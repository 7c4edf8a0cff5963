import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../testing/app.ts';
import { writeLaunch } from './launch-file.ts';

test.each(['k.cl', 'k.json'])('a disk that fills at %s keeps no part of the launch', async (name) => {
  const folder = temporaryFolder();
  const from = path.join(folder, 'spooled');
  writeFileSync(from, 'abcd');
  symlinkSync('/dev/full', path.join(folder, name));
  const data = [{ name: 'k.in.bin', from, bytes: 4 }];
  const writing = writeLaunch(path.join(folder, 'k.json'), { source: 'k.cl', global: [1] }, 'kernel void k() {}', data);
  await expect(writing).rejects.toThrow(/full|space/);
  expect(readdirSync(folder)).toEqual([name]);
});
