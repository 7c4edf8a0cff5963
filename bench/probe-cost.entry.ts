// What the probes cost, as probed against plain time in interleaved launches, and how well the clocks were aligned.
//   --keep FILE        save the first kernel's run as a recording
//   --only PATTERN     run only the kernels whose names match
// It also takes the options in support/on-device.ts.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { runRequest } from '../shared/api/kernels.ts';
import type { Launch } from '../shared/kernels/launch.ts';
import type { RunResult } from '../shared/kernels/result.ts';
import { product, sumOf } from '../shared/base/numbers.ts';
import { formatCount, formatDuration } from '../shared/base/units.ts';
import { loadLaunch } from '../server/kernels/launch-file.ts';
import type { LaunchOptions } from '../server/cli/options/launch.ts';
import { formatTable, numeric } from '../server/cli/terminal/table.ts';
import type { App } from '../server/app/app.ts';
import type { PreparedLaunch } from '../server/kernels/run/prepare.ts';
import { runPrepared } from '../server/kernels/run/run.ts';
import type { DeviceSession } from '../server/kernels/run/session.ts';
import { packageRoot } from '../server/system/paths.ts';
import { saveRun } from '../server/recordings/kernel-runs.ts';
import { deviceOptions, measureOnDevice, type Prepare } from './support/on-device.ts';
import { report } from './support/report.ts';

const { values: flags } = parseArgs({
  options: { ...deviceOptions, keep: { type: 'string' }, only: { type: 'string' } },
});

const MAX_COST = 0.02;
const PLANTED = { name: 'Saxpy with stragglers', period: 12_007 };
/** These have work-groups with more to do. In the rest, but for the planted ones, all do the same. */
const UNEVEN = ['GEMM, blocked', 'Stencil', 'SpMV, an item a row'];
/** Regions cost what they hold, and the worst case lasts a tenth of a millisecond. */
const WITHOUT_TARGET = ['Reduction, 2 regions', 'Scale (worst case)'];

/** Each lasts a millisecond or more on an H100. A CPU gets smaller ones. */
function launches(large: boolean): Record<string, Launch> {
  const load = (file: string, options: LaunchOptions): Launch => loadLaunch(path.join(packageRoot, file), options);
  const example = (name: string, options: LaunchOptions): Launch => load(`examples/${name}.json`, large ? options : {});
  const classic = (options: LaunchOptions): Launch => load('bench/kernels/classic.cl', options);
  const reduction = example('reduction', { global: '1<<20', local: '256', arg: { n: '3<<28' } });
  const square = { n: `${large ? 2048 : 256}`, a: 'n*n:random', b: 'n*n:random', c: 'n*n' };
  return {
    'GEMM, blocked': example('gemm', { local: '16,16', arg: { n: '3076' } }),
    'GEMM, tiled': classic({ kernel: 'tiled_gemm', global: 'n,n', local: '16,16', arg: square }),
    Reduction: { ...reduction, defines: { 'ZESCOPE_BEGIN(name)': '', 'ZESCOPE_END(name)': '' } },
    Stencil: example('stencil', { local: '64,4', arg: { n: '704', in: 'n*n*n:iota' } }),
    'SpMV, an item a row': example('spmv', { arg: { rows: '1<<22' } }),
    'SpMV, 32 items a row': classic({
      kernel: 'vector_spmv',
      global: large ? '1<<23' : '1<<15',
      local: '256',
      arg: {
        length: '512',
        columns: 'global0/32*length:random(0,global0/32)',
        values: 'global0/32*length:1',
        x: 'global0/32:random',
        y: 'global0/32',
      },
    }),
    Saxpy: load('bench/threads/saxpy.cl', {
      global: 'n',
      local: '256',
      arg: { n: large ? '200000000' : '1<<22', a: '2', x: 'n:iota', y: 'n:1' },
    }),
    Transpose: classic({
      kernel: 'transpose',
      global: 'n,n',
      local: '16,16',
      arg: { n: large ? '16000' : '2048', in: 'n*n:iota', out: 'n*n' },
    }),
    [PLANTED.name]: classic({
      kernel: 'planted',
      global: large ? '200000000' : '1<<24',
      local: '256',
      arg: { period: `${PLANTED.period}`, steps: '1500', x: 'global0:iota', y: 'global0:1' },
    }),
    'Reduction, 2 regions': reduction,
    'Scale (worst case)': classic({
      kernel: 'scale',
      global: large ? '1<<24' : '1<<22',
      local: '256',
      arg: { factor: '2', in: 'global0:1', out: 'global0' },
    }),
  };
}

async function prepareAll(large: boolean, prepare: Prepare): Promise<Record<string, PreparedLaunch>> {
  const jobs: Record<string, PreparedLaunch> = {};
  for (const [name, launch] of Object.entries(launches(large)))
    if (new RegExp(flags.only ?? '').test(name)) jobs[name] = await prepare(launch);
  return jobs;
}

const stragglersOf = ({ findings }: RunResult): number[] =>
  findings.find(({ kind }) => kind === 'stragglers')?.groups ?? [];

function rowOf(name: string, result: RunResult): string[] {
  const { time, probe, facts, threads, expected, tables, threadsMissing } = result;
  if (!probe || !threads) throw new Error(`${name}: ${threadsMissing?.message}`);
  if (probe.outputs.verdict !== 'identical' || expected?.verdict === 'different' || threads.invalid > 0)
    process.exitCode = 1;
  const { errorNs } = threads.alignment;
  const spanNs = ((threads.spanCycles ?? NaN) / (tables[0].cyclesPerSecond ?? NaN)) * 1e9;
  return [
    name,
    formatDuration(time.medianNs),
    formatCount(threads.count),
    probe.form,
    (1 + probe.cost).toFixed(4),
    facts.registers ? `${facts.registers} → ${probe.facts.registers}` : '',
    errorNs === null ? '' : `${formatDuration(errorNs)} (${((100 * errorNs) / spanNs).toFixed(3)} %)`,
    probe.outputs.verdict,
    formatCount(stragglersOf(result).length),
  ];
}

function reportTargets(results: Map<string, RunResult>): void {
  const named = [...results].filter(([name]) => !WITHOUT_TARGET.includes(name));
  const costly = named.filter(
    ([, { probe, threads }]) => probe!.cost > MAX_COST || threads!.alignment.method === 'first-starts',
  );
  report({
    work: 'The probes’ cost',
    result: `${named.length - costly.length} of ${named.length} kernels are within the target${costly.map(([name]) => `; not ${name}`).join('')}`,
    target: { text: `${100 * MAX_COST} % on each, with aligned clocks`, met: costly.length === 0 },
  });

  const run = results.get(PLANTED.name)!;
  const planted = Math.floor((product(run.context.grid!) - 1 - Math.floor(PLANTED.period / 2)) / PLANTED.period) + 1;
  const found = stragglersOf(run).filter((group) => group % PLANTED.period === Math.floor(PLANTED.period / 2)).length;
  const others =
    sumOf([...results], ([name, result]) => (UNEVEN.includes(name) ? 0 : stragglersOf(result).length)) - found;
  report({
    work: 'Stragglers',
    result: `${found} of ${planted} planted ones were found, and ${others} others in even launches`,
    target: { text: 'all, and no other', met: found === planted && others === 0 },
  });
}

async function measureAll(session: DeviceSession, jobs: Record<string, PreparedLaunch>, app: App): Promise<void> {
  const request = runRequest.omit({ launch: true }).parse({ keepOutputs: false, repeats: 21 });
  const rows: string[][] = [];
  const results = new Map<string, RunResult>();
  for (const [name, job] of Object.entries(jobs)) {
    const result = await runPrepared(app, session, job, request);
    const launch = { ...job.launch, title: `${name} (${session.device.name})` };
    if (flags.keep && rows.length === 0) await saveRun(flags.keep, { result: { ...result, launch }, launch });
    rows.push(rowOf(name, result));
    results.set(name, { ...result, tables: [] });
    console.error(
      `${name}: tried ${result.probe?.tried.map(({ form, cost }) => `${form} ${(1 + cost).toFixed(3)}`).join(', ')}`,
    );
  }
  console.log(
    formatTable(
      [
        'Kernel',
        numeric('Plain'),
        numeric('Records'),
        'Form',
        numeric('Probed/plain'),
        'Registers',
        'Start error, p99',
        'Outputs',
        numeric('Stragglers'),
      ],
      rows,
    ),
  );
  if (session.hardware.dialect !== 'cpu' && results.has(PLANTED.name)) reportTargets(results);
}

await measureOnDevice(flags, prepareAll, measureAll);
