// Imports a PyTorch trace with its verdict, beside JSON.parse of the file. Then asks large recordings for their totals.
//   --events N         in the trace that is imported (default: 1000000)
//   --large N          in the recording that is asked (default: 5000000)
//   --launches N       in the traced program that is asked (default: 2000000)
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { importFile, summarizeFile } from '../server/recordings/any-file.ts';
import { RecordingFile } from '../server/recordings/file/recording-file.ts';
import { explainTimeline } from '../server/recordings/summary/explanation.ts';
import { kernelCounters } from '../server/recordings/summary/kernel-counters.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { sumOf } from '../shared/base/numbers.ts';
import { gridFor } from '../shared/model/timeline.ts';
import { formatBytes, formatCount } from '../shared/base/units.ts';
import type { Cost } from './support/growth.ts';
import { isolated } from './support/isolated.ts';
import { report, rounded, times } from './support/report.ts';
import { writeTorchTrace } from './support/torch-trace.ts';
import { KERNEL_NS, writeTracedProgram } from './support/traced-program.ts';

const PIXELS = 2000;
const REPEATS = 5;

/** Each question's answer is the kernels' time, so that it can be checked. */
const timeOf = (kernels: { totalNs: number }[]): number => sumOf(kernels, ({ totalNs }) => totalNs);

async function verdictOf(file: string): Promise<[string, number]> {
  const { findings, gpuTime } = await summarizeFile(file);
  return [findings[0].kind, gpuTime[0].computeNs];
}

/** What the page asks of a selection, whose ends are shares of the whole. */
const totalsOf = (file: string, from: number, to: number): number =>
  RecordingFile.use(file, ({ timeline }) => {
    const { endNs } = timeline.index();
    const range = { startNs: Math.round(from * endNs), endNs: Math.round(to * endNs) };
    const { computeNs } = explainTimeline(timeline, range).gpuTime[0];
    assert.equal(timeOf(kernelCounters(timeline, range).kernels), computeNs);
    return computeNs;
  });

const run = await isolated({
  parse: (file: string) => (JSON.parse(readFileSync(file, 'utf8')) as { traceEvents: unknown[] }).traceEvents.length,
  import: async (file: string, recording: string) => {
    await importFile(file, recording, { name: 'bench', owner: '' });
    return verdictOf(recording);
  },
  verdict: verdictOf,
  trace: writeTracedProgram,
  summary: async (file: string) => timeOf((await summarizeFile(file)).kernels),
  kernels: (file: string) => RecordingFile.use(file, ({ timeline }) => timeOf(kernelCounters(timeline).kernels)),
  third: (file: string) => totalsOf(file, 1 / 3, 2 / 3),
  most: (file: string) => totalsOf(file, 0.01, 0.99),
  /** How long the spans of a view take to read and encode, at each zoom from the whole view down. */
  views: (file: string) =>
    RecordingFile.use(file, ({ timeline }) => {
      const costs: number[] = [];
      for (let { startNs, endNs } = timeline.index(); endNs - startNs > 1e6; startNs = (startNs + endNs) / 2) {
        const [beforeMs, before] = [performance.now(), process.cpuUsage()];
        JSON.stringify(timeline.annotations({ startNs, endNs }, 2 ** gridFor({ startNs, endNs }, PIXELS).level));
        const { user, system } = process.cpuUsage(before);
        // The first counts waits for a core too, and the second other threads.
        costs.push(Math.min(performance.now() - beforeMs, (user + system) / 1000));
      }
      return { wholeMs: costs[0], worstMs: Math.max(...costs) };
    }),
});

const { values: flags } = parseArgs({
  options: {
    events: { type: 'string', default: '1000000' },
    large: { type: 'string', default: '5000000' },
    launches: { type: 'string', default: '2000000' },
  },
});
const folder = makeScratchFolder('bench');
const [file, recording, tenth] = ['source', 'recording', 'tenth'].map((name) => path.join(folder, name));
const cost = ({ ms, peakBytes }: Cost): string => `${rounded(ms / 1000)} s of CPU in ${formatBytes(peakBytes)}`;

const expected = ['host-bound', writeTorchTrace(file, Number(flags.events))];
const parsed = run('parse', file);
for (const [what, measured] of [
  ['Import', run('import', file, recording)],
  ['Summarize', run('verdict', file)],
] as const) {
  assert.deepEqual(measured.output, expected);
  report({
    work: `${what} a PyTorch trace of ${formatCount(parsed.output)} events (${formatBytes(statSync(file).size)}), with its verdict`,
    result: cost(measured),
    baseline: `JSON.parse, ${cost(parsed)}: ${times(measured.ms / parsed.ms)} that`,
    target: { text: 'no slower, in under 300 MB', met: measured.ms <= parsed.ms && measured.peakBytes < 300e6 },
  });
}

const questions = {
  summary: 'Summarize',
  kernels: 'List the kernels of',
  third: 'Add up a third of',
  most: 'Add up all but the ends of',
} as const;
type Question = keyof typeof questions;
const SHARE_OF_KERNELS = { summary: 1, kernels: 1, third: 1 / 3, most: 0.98 };

/** For each recording, the median of a few fresh processes. They take turns, as the machine's speed drifts. */
function ask(question: Question, recordings: { target: string; kernelNs: number }[]): Cost[] {
  const share = SHARE_OF_KERNELS[question];
  const rounds = Array.from({ length: REPEATS }, () =>
    recordings.map(({ target, kernelNs }) => {
      const measured = run(question, target);
      assert(Math.abs(measured.output / kernelNs - share) <= (share < 1 ? 0.05 : 0));
      return measured;
    }),
  );
  return recordings.map((_, at) => rounds.map((round) => round[at]).sort((a, b) => a.ms - b.ms)[REPEATS >> 1]);
}

/** `make` writes a recording of a size, and gives its kernels' time. */
function compareSizes(what: string, size: number, make: (target: string, size: number) => number): void {
  const recordings = [
    { target: tenth, kernelNs: make(tenth, size / 10) },
    { target: recording, kernelNs: make(recording, size) },
  ];
  const subject = `a recording of ${formatCount(size)} ${what}`;
  for (const [question, work] of Object.entries(questions)) {
    const [small, large] = ask(question as Question, recordings);
    const ratio = large.ms / small.ms;
    report({
      work: `${work} ${subject}`,
      result: cost(large),
      baseline: `a tenth of the size, ${cost(small)}: ${times(ratio)} that`,
      target: { text: 'under 1 s, and at most 2× the smaller', met: large.ms < 1000 && ratio <= 2 },
    });
  }
  const { wholeMs, worstMs } = run('views', recording).output;
  report({
    work: `Read the spans of a view of ${subject} (${formatBytes(statSync(recording).size)})`,
    result: `${rounded(wholeMs)} ms for the whole view, and ${rounded(worstMs)} ms at the worst zoom`,
    target: { text: 'under 100 ms', met: worstMs < 100 },
  });
}

compareSizes('events', Number(flags.large), (target, events) => {
  const kernelNs = writeTorchTrace(file, events);
  assert.deepEqual(run('import', file, target).output, ['host-bound', kernelNs]);
  return kernelNs;
});

const writing: Cost[] = [];
compareSizes('launches, with counters and energy', Number(flags.launches), (target, launches) => {
  writing.push(run('trace', target, launches));
  return launches * KERNEL_NS;
});
report({
  work: `Store and explain ${formatCount(Number(flags.launches))} launches and their calls`,
  result: cost(writing[1]),
  baseline: `a tenth of the size, ${cost(writing[0])}`,
  target: { text: 'under 300 MB', met: writing[1].peakBytes < 300e6 },
});
