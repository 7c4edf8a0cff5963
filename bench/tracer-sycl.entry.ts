// What tracing costs a SYCL program on Intel's real driver, over the test bed's stand-in: the same program with and
// without `record --trace`, turn about. An argument gives the number of turns.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import type { Summary } from '../shared/recordings/summary.ts';
import { Machine, syclEnv, syclProgram } from '../testbed/machine.ts';
import { percentile, report, rounded, times } from './support/report.ts';

const TURNS = Number(process.argv[2] ?? 5);
const MAX_RATIO = 1.5;

interface Times {
  submitNs: number;
  totalNs: number;
}

interface Case {
  style: string;
  work: string;
  launches: number;
  time: keyof Times;
}

/** By the microseconds that each kernel takes. */
const CASES = new Map<number, Case[]>([
  [2000, [{ style: 'dropped', work: 'Submit 1,000 kernels of 2 ms', launches: 1000, time: 'submitNs' }]],
  [
    100,
    [
      { style: 'dropped', work: 'Submit 5,000 kernels of 0.1 ms', launches: 5000, time: 'submitNs' },
      { style: 'independent', work: 'Run 2,000 out of order', launches: 2000, time: 'totalNs' },
      { style: 'profiled', work: 'Run 2,000 on a profiling queue', launches: 2000, time: 'totalNs' },
      { style: 'awaited', work: 'Run 1,000, with a wait for each', launches: 1000, time: 'totalNs' },
      { style: 'recorded', work: 'Run 1,000 as a graph of four', launches: 1000, time: 'totalNs' },
    ],
  ],
  // The worst case. It also counts the time that the stand-in takes to interpret the commands that tracing adds.
  [0, [{ style: 'dropped', work: 'Run 10,000 kernels that take no time', launches: 10_000, time: 'totalNs' }]],
]);

async function measure(machine: Machine, adapter: 'v1' | 'v2', kernelUs: number, cases: Case[]): Promise<void> {
  machine.plant({ 'kernel-us': kernelUs });
  // Four launches of each come first, so that the kernel has been compiled.
  const program = [
    syclProgram('launches'),
    ...cases.flatMap(({ style, launches }) => ['4', style, `${launches}`, style]),
  ];
  const options = { env: syclEnv(adapter) };
  const timesIn = (output: string): Times[] =>
    output
      .trim()
      .split('\n')
      .filter((_, line) => line % 2 === 1)
      .map((line) => JSON.parse(line) as Times);
  const [plain, traced]: Times[][][] = [[], []];
  for (let turn = 0; turn < TURNS; turn++) {
    const alone = await machine.run(program, options);
    assert.equal(alone.code, 0, alone.stderr);
    plain.push(timesIn(alone.stdout));
    const run = await machine.zescope(
      ['record', '--trace', '--no-counters', '--json', '-o', 'run', '--', ...program],
      options,
    );
    assert.equal(run.code, 0, run.stderr);
    // The program adds a fill and a copy to each style.
    const launches = cases.reduce((total, each) => total + each.launches + 4 + 2 * 2, 0);
    assert.deepEqual((run.json() as Summary).trace, { processes: 1, launches, untimed: 0 });
    traced.push(timesIn(run.stderr));
  }
  cases.forEach(({ work, time }, at) => {
    const [plainMs, tracedMs] = [plain, traced].map((runs) =>
      percentile(
        runs.map((run) => run[at][time] / 1e6),
        0.5,
      ),
    );
    report({
      work: `${work} (${adapter} adapter, over the stand-in)`,
      result: `${rounded(tracedMs)} ms traced, ${times(tracedMs / plainMs)}`,
      baseline: `${rounded(plainMs)} ms untraced`,
      target: { text: `under ${times(MAX_RATIO)}`, met: tracedMs < MAX_RATIO * plainMs },
    });
  });
}

if (existsSync(syclProgram('launches'))) {
  const machine = new Machine('xe');
  try {
    for (const adapter of ['v2', 'v1'] as const) {
      for (const [kernelUs, cases] of CASES) await measure(machine, adapter, kernelUs, cases);
    }
  } finally {
    await machine.close();
  }
} else {
  console.log('Not run: it needs the test bed, which `npm test -- testbed` sets up.');
}
