// How often the gate calls identical kernels a regression, and how often it catches a planted slowdown of 10 %.
//   --trials N         comparisons of each identical pair (default: 40); the planted slowdown gets half as many
// It also takes the options in support/on-device.ts.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { gateRequest } from '../shared/api/compare.ts';
import type { Comparison, Pair, Verdict } from '../shared/compare/comparison.ts';
import { formatChange } from '../shared/compare/text.ts';
import { median } from '../shared/base/numbers.ts';
import { formatDuration } from '../shared/base/units.ts';
import type { App } from '../server/app/app.ts';
import { loadLaunch } from '../server/kernels/launch-file.ts';
import { gate } from '../server/compare/launches.ts';
import type { PreparedLaunch } from '../server/kernels/run/prepare.ts';
import type { DeviceSession } from '../server/kernels/run/session.ts';
import { packageRoot } from '../server/system/paths.ts';
import { telemetry } from '../server/telemetry/telemetry.ts';
import { deviceOptions, measureOnDevice, type Prepare } from './support/on-device.ts';
import { report } from './support/report.ts';

const MAX_FALSE_REGRESSIONS = 1 / 40;
const MIN_CAUGHT = 9 / 10;

interface Case extends Pair<PreparedLaunch> {
  name: string;
  planted: boolean;
}

const { values: flags } = parseArgs({ options: { ...deviceOptions, trials: { type: 'string' } } });

async function prepareCases(onGpu: boolean, prepare: Prepare): Promise<Case[]> {
  const converge = (steps: number): Promise<PreparedLaunch> =>
    prepare(
      loadLaunch(path.join(packageRoot, 'bench/kernels/converge.cl'), {
        global: onGpu ? '1<<21' : '1<<8',
        local: onGpu ? '256' : '16',
        arg: { out: 'global0', rate: '0.5', steps: `${steps}` },
      }),
    );
  const base = await converge(10_000);
  const stencilFile = path.join(packageRoot, 'examples/stencil.json');
  const stencil = await prepare(
    loadLaunch(stencilFile, onGpu ? { local: '64,4', arg: { n: '256', in: 'n*n*n:iota' } } : {}),
  );
  return [
    { name: 'Arithmetic, identical', base, candidate: base, planted: false },
    { name: 'Stencil, identical', base: stencil, candidate: stencil, planted: false },
    { name: 'Arithmetic, 10 % more steps', base, candidate: await converge(11_000), planted: true },
  ];
}

async function measure(session: DeviceSession, { name, planted, ...pair }: Case): Promise<void> {
  const options = gateRequest.omit({ base: true, candidate: true }).parse({});
  const trials = Math.ceil(Number(flags.trials ?? 40) / (planted ? 2 : 1));
  const results: Comparison[] = [];
  const startedMs = performance.now();
  while (results.length < trials) results.push(await gate(session, pair, options));

  const count = (wanted: Verdict): number => results.filter(({ verdict }) => verdict === wanted).length;
  const flagged = count('regression') / trials;
  const doubt = results.find(({ verdict }) => verdict === 'inconclusive');
  if (doubt) console.error(`${name}: ${doubt.reason}`);
  const timed = results.flatMap(({ kernels }) => kernels);
  if (timed.length < trials) throw new Error(`${name}: the outputs differ.`);
  const launch = formatDuration(median(timed.map(({ base }) => base.median)));
  const change = formatChange(median(timed.map(({ change }) => change.estimate)));
  const each = formatDuration(((performance.now() - startedMs) * 1e6) / trials);
  report({
    work: `Gate: ${name}`,
    result: `of ${trials}, ${count('pass')} pass, ${count('regression')} regression, ${count('inconclusive')} inconclusive; ${each} each`,
    baseline: `a launch of ${launch}, from which the candidate differs by ${change}`,
    target: planted
      ? { text: '9 in 10 caught', met: flagged >= MIN_CAUGHT }
      : { text: 'at most 1 false regression in 40', met: flagged <= MAX_FALSE_REGRESSIONS },
    simulated: session.device.simulated,
  });
}

async function measureAll(session: DeviceSession, cases: Case[], app: App): Promise<void> {
  // As in a server, telemetry is already being sampled when a comparison starts.
  const stopSampling = await app.get(telemetry).sample();
  for (const one of cases) await measure(session, one);
  await stopSampling();
}

await measureOnDevice(flags, prepareCases, measureAll);
