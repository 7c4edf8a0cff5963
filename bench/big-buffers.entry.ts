// `zescope run` of saxpy on two large buffers, beside a bare host program that fills, launches as often and checks once.
//   --device cpu|gpu   (default: cpu)
//   --megabytes N      of each buffer (default: 800)
import path from 'node:path';
import { parseArgs } from 'node:util';
import { packageRoot } from '../server/system/paths.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { TRIAL_ROUNDS } from '../server/kernels/run/choose-probes.ts';
import { SHARES } from '../server/kernels/probes/shares.ts';
import { ROUNDS_OF_SHARES } from '../server/kernels/run/collectors.ts';
import { formatBytes, formatDuration } from '../shared/base/units.ts';
import type { RunFigures } from '../shared/kernels/result.ts';
import { report, rounded, times } from './support/report.ts';
import { timeSaxpyHost, timeSaxpyRun, type Saxpy } from './support/saxpy.ts';

const LOCAL = 256;
const MAX_RATIO = { time: 2, memory: 1.5 };

const { values: flags } = parseArgs({
  options: { device: { type: 'string', default: 'cpu' }, megabytes: { type: 'string', default: '800' } },
});
const work: Saxpy = {
  source: path.join(packageRoot, 'bench/threads/saxpy.cl'),
  device: flags.device as Saxpy['device'],
  count: LOCAL * Math.round((Number(flags.megabytes) * 1e6) / 4 / LOCAL),
  local: LOCAL,
};
const bufferBytes = 2 * 4 * work.count;
const env = { ...process.env, XDG_CACHE_HOME: makeScratchFolder('bench') };
const dataDir = makeScratchFolder('bench');

const RUNS = {
  'without probes': ['--no-verdict', '--no-probes'],
  'with probes': ['--no-verdict'],
  'with probes and a verdict': ['--verdict'],
};

/** A verdict's experiments are not counted. */
function launchesOf({ time: { warmup, repeats }, probe, threads }: RunFigures): number {
  const trial = 1 + 2 * Math.min(TRIAL_ROUNDS, Math.ceil(repeats / 2));
  const inShares = threads?.alignment.method === 'stitched' ? ROUNDS_OF_SHARES * SHARES : 0;
  return warmup + repeats + (probe ? Math.max(repeats, inShares) + probe.tried.length * trial : 0);
}

// These warm the compilers' caches, measure the device's ceilings, and show what the processes hold whatever the buffers.
const small = { ...work, count: 16 * work.local };
timeSaxpyHost(small, 1, env);
await timeSaxpyRun(small, ['--verdict'], env, dataDir);
const { peakBytes: fixedBytes } = await timeSaxpyRun(small, ['--no-verdict'], env, dataDir);

for (const [name, options] of Object.entries(RUNS)) {
  const { ms, peakBytes, result } = await timeSaxpyRun(work, options, env, dataDir);
  const launches = launchesOf(result);
  const hostMs = timeSaxpyHost(work, launches, env);
  const title = `Two buffers of ${flags.megabytes} MB, ${name}, on ${result.device.name}`;
  report({
    work: title,
    result: `${rounded(ms / 1000)} s for ${launches} launches of ${formatDuration(result.time.medianNs)}`,
    baseline: `a bare host program ${rounded(hostMs / 1000)} s; ours takes ${times(ms / hostMs)}`,
    target: { text: `at most ${times(MAX_RATIO.time)} its time`, met: ms <= MAX_RATIO.time * hostMs },
  });
  report({
    work: `${title}: the host’s memory`,
    result: `${formatBytes(peakBytes)}, ${times(peakBytes / bufferBytes)} the buffers`,
    baseline: `with small buffers ${formatBytes(fixedBytes)}; the rest is ${times((peakBytes - fixedBytes) / bufferBytes)}`,
    target: {
      text: `at most ${times(MAX_RATIO.memory)} the buffers`,
      met: peakBytes <= MAX_RATIO.memory * bufferBytes,
    },
  });
}
