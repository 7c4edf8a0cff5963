import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../testing/app.ts';
import { hasPublicData, publicData } from '../../testing/environment.ts';
import { cleanCatalogue, readCatalogue } from './catalogue.ts';

const TABLE = [
  'MetricSet\tSymbolName\tShortName\tGroup\tLongName',
  'Basic\tGpuTime\tTime\tGPU\tIn µs, or "so".',
  'Cache\tL3_HIT\tHits\tL3\t',
  'Basic\tGpuTime\tTime\tGPU\tA repeat.',
  'Basic\tXVE_ACTIVE\tActive\tXVE\tA percentage.',
  '',
].join('\n');
const CLEAN = 'Basic\tGpuTime\tGPU\tIn µs, or "so".\nBasic\tXVE_ACTIVE\tXVE\tA percentage.\nCache\tL3_HIT\tL3\tHits';

test.each([
  ['UTF-8', Buffer.from(TABLE)],
  ['a BOM and CRLF', Buffer.from(`\uFEFF${TABLE.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\uFEFF${TABLE}`, 'utf16le')],
  ['Latin-1', Buffer.from(TABLE, 'latin1')],
  ['a spreadsheet’s quotes', Buffer.from(TABLE.replace('In µs, or "so".', '"In µs, or ""so""."'))],
])('a file with %s gives each group’s metrics together, once', (_, bytes) => {
  const file = path.join(temporaryFolder(), 'groups.tsv');
  writeFileSync(file, bytes);
  expect(readCatalogue(file)).toBe(CLEAN);
});

test('columns go by name', () => {
  expect(cleanCatalogue('SymbolName\tMetricSet\nGpuTime\tBasic', 'f')).toBe('Basic\tGpuTime\t\t');
});

const tooMany = Array.from({ length: 257 }, (_, index) => `Big\tM${index}`).join('\n');

test.each([
  ['', 'it is empty'],
  ['MetricSet,SymbolName\nA,B', 'its first line has no column MetricSet'],
  ['MetricSet\tSymbolName\n\n', 'it lists no metrics'],
  ['MetricSet\tSymbolName\nA\tB\nA', 'line 3 has no SymbolName'],
  ['MetricSet\tSymbolName\nA.1\tB', 'line 2 has "A.1", which is not a valid MetricSet'],
  [`MetricSet\tSymbolName\n${tooMany}`, 'Big has more than 256 metrics'],
])('bad catalogue %#', (text, problem) => {
  expect(() => cleanCatalogue(text, 'f.tsv')).toThrow(`f.tsv is not a metric catalogue: ${problem}.`);
});

test('a missing file and a folder are bad input', () => {
  const folder = temporaryFolder();
  expect(() => readCatalogue(folder)).toThrow('it is a folder');
  expect(() => readCatalogue(path.join(folder, 'none'))).toThrow('there is no such file');
});

test.skipIf(!hasPublicData)('Intel’s own lists keep every distinct pair of group and metric', () => {
  const folder = path.join(publicData, 'catalogues');
  const files = readdirSync(folder).filter((name) => name.endsWith('.tsv'));
  expect(files).not.toEqual([]);
  for (const file of files.map((name) => path.join(folder, name))) {
    const pairs = (text: string) => text.match(/^[^\t\n]+\t[^\t\n]+/gm)!;
    const distinct = new Set(pairs(readFileSync(file, 'utf8')).slice(1));
    expect(pairs(readCatalogue(file)).length).toBe(distinct.size);
  }
});
