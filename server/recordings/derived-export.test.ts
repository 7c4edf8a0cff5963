import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { derivedSample } from '../storage/testing/derived-sample.ts';
import { temporaryFolder } from '../testing/app.ts';
import { summarizeFile } from './any-file.ts';
import { exportFile } from './export.ts';
import { createRecording } from './file/create.ts';

async function exported(format) {
  const [file, target] = ['recording', 'export'].map((name) => path.join(temporaryFolder(), name));
  await createRecording(file, { name: 'Derived', kind: 'live', owner: 'owner' }, (contents) => {
    derivedSample(contents);
    return {};
  });
  exportFile(file, target, { format });
  const { series } = await summarizeFile(target);
  expect(series.map(({ name }) => name)).toEqual([
    'GPU_MEMORY_BYTE_READ',
    'GPU_MEMORY_BYTE_WRITE',
    'L3_HIT',
    'L3_MISS',
  ]);
  return readFileSync(target, 'utf8');
}

test('CSV has the derived values of each sample, which an import does not store', async () => {
  const rows = parse(await exported('csv'), { columns: true }).filter(({ record }) => record === 'derived');
  expect(rows.map(({ name, value, unit }) => [name, value, unit])).toEqual([
    ['Device memory bandwidth', '4000000', 'B/s'],
    ['L3 hit ratio', '75', '%'],
    ['Device memory bandwidth', '9000000', 'B/s'],
    ['L3 hit ratio', '', '%'],
  ]);
});

test('so has a Chrome trace', async () => {
  const values = JSON.parse(await exported('chrome')).traceEvents.map(({ args }) => args);
  expect(values).toContainEqual({ 'Device memory bandwidth [B/s]': 4e6, 'L3 hit ratio [%]': 75 });
  expect(values).toContainEqual({ 'Device memory bandwidth [B/s]': 9e6 });
});
