// Imports other tools' files at a usual size and at ten times that, and sets a summary beside the plainest reader.
//   --megabytes N      the usual size (default: 50)
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { importFile, summarizeFile } from '../server/recordings/any-file.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { formatBytes } from '../shared/base/units.ts';
import { reportGrowth, type Cost } from './support/growth.ts';
import { isolated } from './support/isolated.ts';
import { peerFormats, sumOverLines } from './support/peer-files.ts';
import { report, rounded, times } from './support/report.ts';

type FormatName = keyof typeof peerFormats;

const run = await isolated({
  plain: (format: FormatName, file: string) => sumOverLines(file, peerFormats[format].totalOfLine),
  summary: async (format: FormatName, file: string) => peerFormats[format].totalIn(await summarizeFile(file)),
  import: (file: string, recording: string) => importFile(file, recording, { name: 'bench', owner: '' }),
});

const { values: flags } = parseArgs({ options: { megabytes: { type: 'string', default: '50' } } });
const usualBytes = Number(flags.megabytes) * 2 ** 20;
const folder = makeScratchFolder('bench');
const [file, recording] = ['source', 'recording'].map((name) => path.join(folder, name));
const seconds = ({ ms }: Cost): string => `${rounded(ms / 1000)} s`;

function measureImport(format: FormatName, bytes: number): { importing: Cost; reading: Cost; total: number } {
  const total = peerFormats[format].write(file, bytes);
  const importing = run('import', file, recording);
  const reading = run('summary', format, recording);
  assert.equal(reading.output, total);
  return { importing, reading, total };
}

for (const format of Object.keys(peerFormats) as FormatName[]) {
  const [usual, tenfold] = [1, 10].map((factor) => measureImport(format, factor * usualBytes));
  reportGrowth(`Import a ${format} of ${formatBytes(usualBytes)}`, usual.importing, tenfold.importing);

  const [summary, plain] = [run('summary', format, file), run('plain', format, file)];
  assert.deepEqual([summary.output, plain.output], [tenfold.total, tenfold.total]);
  const imported = `${seconds(tenfold.reading)} once it is a recording of ${formatBytes(statSync(recording).size)}`;
  report({
    work: 'Summarize the larger file',
    result: `${seconds(summary)} of CPU in ${formatBytes(summary.peakBytes)}; ${imported}`,
    baseline: `${peerFormats[format].plainReader}, ${seconds(plain)}: ${times(summary.ms / plain.ms)} that`,
  });
}
