// Exports a recording in each format at a usual size and at ten times that. Each export is read back by other code.
//   --rows N           the usual number of samples, each of 60 metrics and with a launch (default: 10000)
import assert from 'node:assert/strict';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { asyncBufferFromFile, parquetRead } from 'hyparquet';
import { ownColumns } from '../server/recordings/formats/own-table.ts';
import { exportFile } from '../server/recordings/export.ts';
import { createRecording } from '../server/recordings/file/create.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import type { ExportOptions } from '../shared/api/recordings.ts';
import { sumOf } from '../shared/base/numbers.ts';
import { formatCount } from '../shared/base/units.ts';
import { reportGrowth } from './support/growth.ts';
import { isolated } from './support/isolated.ts';
import { noiseAt, noisyBatches, noisyTable } from './support/noisy-rows.ts';
import { sumOverLines } from './support/peer-files.ts';

type Format = ExportOptions['format'];

const PERIOD_NS = 1e6;
const VALUE_COLUMN = ownColumns.indexOf('value');
const table = noisyTable(60, PERIOD_NS);

const run = await isolated({
  export: (recording: string, file: string, format: Format) => exportFile(recording, file, { format }),
});

/** Gives the sum of all its values. */
async function record(file: string, rows: number): Promise<number> {
  let total = 0;
  await createRecording(file, { name: 'bench', kind: 'live', owner: '' }, (contents) => {
    contents.declare(table);
    for (const batch of noisyBatches(table, rows)) contents.append(batch);
    for (let row = 0; row < rows; row++) {
      const times = { startNs: BigInt(row * PERIOD_NS), endNs: BigInt((row + 0.5) * PERIOD_NS) };
      contents.span({
        device: 'gpu',
        tile: null,
        kind: 'kernel',
        name: `k${row % 20}`,
        provenance: 'modelled',
        ...times,
      });
      total += sumOf(table.columns.keys(), (column) => noiseAt(row, column));
    }
    return {};
  });
  return total;
}

function sumOfCounterEvent(line: string): number {
  if (!line.startsWith('{"ph":"C"')) return 0;
  return sumOf(Object.values((JSON.parse(line.replace(/,$/, '')) as { args: object }).args), Number);
}

async function sumOfParquet(file: string): Promise<number> {
  let total = 0;
  await parquetRead({
    file: await asyncBufferFromFile(file),
    columns: ['value'],
    onChunk: ({ columnData }) => (total += sumOf(columnData as Iterable<unknown>, Number)),
  });
  return total;
}

const readers: Record<Format, (file: string) => Promise<number>> = {
  csv: (file) => sumOverLines(file, (line) => Number(line.split(',', VALUE_COLUMN + 1)[VALUE_COLUMN]) || 0),
  parquet: sumOfParquet,
  chrome: (file) => sumOverLines(file, sumOfCounterEvent),
};

const { values: flags } = parseArgs({ options: { rows: { type: 'string', default: '10000' } } });
const usualRows = Number(flags.rows);
const folder = makeScratchFolder('bench');
const [usual, tenfold, file] = ['usual', 'tenfold', 'export'].map((name) => path.join(folder, name));
const totals = new Map([
  [usual, await record(usual, usualRows)],
  [tenfold, await record(tenfold, 10 * usualRows)],
]);

for (const format of Object.keys(readers) as Format[]) {
  const costs = [];
  for (const [recording, total] of totals) {
    costs.push(run('export', recording, file, format));
    assert.equal(await readers[format](file), total);
  }
  reportGrowth(`Export ${formatCount(usualRows)} samples of 60 metrics as ${format}`, costs[0], costs[1]);
}
