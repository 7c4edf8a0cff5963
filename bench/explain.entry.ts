// Imports a PyTorch trace with its verdict, beside JSON.parse of the file. Then asks a large recording for its totals.
//   --events N         in the trace that is imported (default: 1000000)
//   --large N          in the recording that is asked (default: 5000000)
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { importFile, summarizeFile } from '../server/recordings/any-file.ts';
import { RecordingFile } from '../server/recordings/file/recording-file.ts';
import { explainTimeline } from '../server/recordings/summary/explanation.ts';
import { kernelCounters } from '../server/recordings/summary/kernel-counters.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { formatBytes, formatCount } from '../shared/base/units.ts';
import type { Cost } from './support/growth.ts';
import { isolated } from './support/isolated.ts';
import { report, rounded, times } from './support/report.ts';
import { writeTorchTrace } from './support/torch-trace.ts';

async function verdictOf(file: string): Promise<[string, number]> {
  const { findings, gpuTime } = await summarizeFile(file);
  return [findings[0].kind, gpuTime[0].computeNs];
}

const run = await isolated({
  parse: (file: string) => (JSON.parse(readFileSync(file, 'utf8')) as { traceEvents: unknown[] }).traceEvents.length,
  import: async (file: string, recording: string) => {
    await importFile(file, recording, { name: 'bench', owner: '' });
    return verdictOf(recording);
  },
  summary: verdictOf,
  kernels: (file: string) => RecordingFile.use(file, ({ timeline }) => kernelCounters(timeline).kernels.length),
  selection: (file: string) =>
    RecordingFile.use(file, ({ timeline }) => {
      const { endNs } = timeline.index();
      return explainTimeline(timeline, { startNs: endNs / 3, endNs: (2 * endNs) / 3 }).findings[0].kind;
    }),
});

const { values: flags } = parseArgs({
  options: { events: { type: 'string', default: '1000000' }, large: { type: 'string', default: '5000000' } },
});
const folder = makeScratchFolder('bench');
const [file, recording] = ['source', 'recording'].map((name) => path.join(folder, name));
const cost = ({ ms, peakBytes }: Cost): string => `${rounded(ms / 1000)} s of CPU in ${formatBytes(peakBytes)}`;

const expected = ['host-bound', writeTorchTrace(file, Number(flags.events))];
const parsed = run('parse', file);
for (const [what, measured] of [
  ['Import', run('import', file, recording)],
  ['Summarize', run('summary', file)],
] as const) {
  assert.deepEqual(measured.output, expected);
  report({
    work: `${what} a PyTorch trace of ${formatCount(parsed.output)} events (${formatBytes(statSync(file).size)}), with its verdict`,
    result: cost(measured),
    baseline: `JSON.parse, ${cost(parsed)}: ${times(measured.ms / parsed.ms)} that`,
    target: { text: 'no slower, in under 300 MB', met: measured.ms <= parsed.ms && measured.peakBytes < 300e6 },
  });
}

const questions = { summary: 'Summarize', kernels: 'List the kernels of', selection: 'Explain a third of' } as const;
const [small, large] = [0.1, 1].map((share) => {
  const kernelNs = writeTorchTrace(file, share * Number(flags.large));
  run('import', file, recording);
  const costs = {
    summary: run('summary', recording),
    kernels: run('kernels', recording),
    selection: run('selection', recording),
  };
  assert.deepEqual(
    Object.values(costs).map(({ output }) => output),
    [['host-bound', kernelNs], 40, 'host-bound'],
  );
  return costs;
});
for (const [key, what] of Object.entries(questions) as [keyof typeof questions, string][]) {
  const ratio = large[key].ms / small[key].ms;
  report({
    work: `${what} a recording of ${formatCount(Number(flags.large))} events`,
    result: cost(large[key]),
    baseline: `a tenth of the size, ${cost(small[key])}: ${times(ratio)} that`,
    target: { text: 'under 1 s, and at most 2× the smaller', met: large[key].ms < 1000 && ratio <= 2 },
  });
}
