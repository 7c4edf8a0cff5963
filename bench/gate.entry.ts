// How often the gate calls identical kernels a regression, and how often it catches a planted slowdown of 10 %.
//   --device D         where to run (default: the first device)
//   --trials N         comparisons of each identical pair (default: 40); the planted slowdown gets half as many
//   --prepare FILE     only write the jobs for an NVIDIA GPU, for a machine that has no clang
//   --from FILE        run jobs that --prepare wrote
import { readFileSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import pino from 'pino';
import { gateRequest } from '../shared/api/compare.ts';
import type { Comparison, Pair, Verdict } from '../shared/compare/comparison.ts';
import { formatChange } from '../shared/compare/text.ts';
import type { Launch } from '../shared/kernels/launch.ts';
import { median } from '../shared/numbers.ts';
import { decodeFrame, encodeFrame } from '../shared/protocol/frame.ts';
import { formatDuration } from '../shared/units.ts';
import { App } from '../server/app.ts';
import { loadLaunch } from '../server/cli/launch-options.ts';
import { formatTable } from '../server/cli/text.ts';
import { gate } from '../server/compare/launches.ts';
import { prepareLaunch, type PreparedLaunch } from '../server/kernels/prepare.ts';
import { withDevice, type DeviceSession } from '../server/kernels/session.ts';
import { Workspace } from '../server/kernels/workspace.ts';
import { OWNER } from '../server/caller.ts';
import { packageRoot } from '../server/paths.ts';
import { telemetry } from '../server/telemetry/telemetry.ts';

const MOST_FALSE_REGRESSIONS = 1 / 40;
const LEAST_CAUGHT = 9 / 10;

interface Case extends Pair<PreparedLaunch> {
  name: string;
  planted: boolean;
}

const text = { type: 'string' } as const;
const { values: flags } = parseArgs({ options: { device: text, trials: text, prepare: text, from: text } });

async function prepareCases(onGpu: boolean, prepare: (launch: Launch) => Promise<PreparedLaunch>): Promise<Case[]> {
  const converge = (steps: number): Promise<PreparedLaunch> =>
    prepare(
      loadLaunch(path.join(packageRoot, 'bench/kernels/converge.cl'), {
        global: onGpu ? '1<<21' : '1<<8',
        local: onGpu ? '256' : '16',
        arg: ['out=global0', 'rate=0.5', `steps=${steps}`],
      }),
    );
  const base = await converge(10_000);
  const stencilFile = path.join(packageRoot, 'examples/stencil.json');
  const stencil = await prepare(
    loadLaunch(stencilFile, onGpu ? { local: '64,4', arg: ['n=256', 'in=n*n*n:iota'] } : {}),
  );
  return [
    { name: 'Arithmetic, identical', base, candidate: base, planted: false },
    { name: 'Stencil, identical', base: stencil, candidate: stencil, planted: false },
    { name: 'Arithmetic, 10 % more steps', base, candidate: await converge(11_000), planted: true },
  ];
}

async function measure(session: DeviceSession, { name, planted, ...pair }: Case): Promise<string[]> {
  const options = gateRequest.omit({ base: true, candidate: true }).parse({});
  const trials = Math.ceil(Number(flags.trials ?? 40) / (planted ? 2 : 1));
  const results: Comparison[] = [];
  const startedMs = performance.now();
  while (results.length < trials) results.push(await gate(session, pair, options));

  const count = (wanted: Verdict): number => results.filter(({ verdict }) => verdict === wanted).length;
  const flagged = count('regression') / trials;
  if (planted ? flagged < LEAST_CAUGHT : flagged > MOST_FALSE_REGRESSIONS) process.exitCode = 1;
  const doubt = results.find(({ verdict }) => verdict === 'inconclusive');
  if (doubt) console.error(`${name}: ${doubt.reason}`);
  const timed = results.flatMap(({ kernels }) => kernels);
  if (timed.length < trials) throw new Error(`${name}: the outputs differ.`);
  return [
    name,
    formatDuration(median(timed.map(({ base }) => base.median))),
    formatChange(median(timed.map(({ change }) => change.estimate))),
    ...(['pass', 'regression', 'inconclusive'] as const).map((verdict) => `${count(verdict)} of ${trials}`),
    formatDuration(((performance.now() - startedMs) * 1e6) / trials),
  ];
}

async function measureAll(session: DeviceSession): Promise<void> {
  const { device, hardware } = session;
  const cases = flags.from
    ? (decodeFrame(readFileSync(flags.from)) as Case[])
    : await prepareCases(hardware.dialect !== 'cpu' && !device.simulated, (launch) => session.prepare(launch));
  const rows: string[][] = [];
  // As in a server, telemetry is already being sampled when a comparison starts.
  const stopSampling = await app.get(telemetry).sample();
  for (const one of cases) rows.push(await measure(session, one));
  await stopSampling();
  console.log(
    `${device.name}, ${device.driver}; load average ${os.loadavg()[1].toFixed(1)} on ${os.availableParallelism()} cores`,
  );
  console.log(
    formatTable(
      ['Pair', 'Launch', 'Change', 'Pass', 'Regression', 'Inconclusive', 'Each took'],
      rows,
      [1, 2, 3, 4, 5, 6],
    ),
  );
}

const config = { mode: 'command', dataDir: path.join(os.tmpdir(), 'zescope-bench'), env: process.env } as const;
const app = new App(config, pino({ level: 'silent' }));
const context = { user: OWNER, purpose: 'a benchmark', signal: new AbortController().signal, report: () => {} };
try {
  if (flags.prepare) {
    const cases = await Workspace.use(app, context.signal, (workspace) =>
      prepareCases(true, (launch) => prepareLaunch(workspace, launch, { dialect: 'nvidia', extensions: [] })),
    );
    writeFileSync(flags.prepare, encodeFrame(cases));
  } else await withDevice(app, { device: flags.device, timeoutSeconds: 60 }, context, measureAll);
} finally {
  await app.close();
}
