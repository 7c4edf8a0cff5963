// `zescope run` of a long source, beside a bare host program that builds and launches it. No compiler has a cache.
//   --device cpu|gpu   (default: cpu)
//   --lines N          (default: 20,000; it is also run at a tenth of that)
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { formatCount, plural } from '../shared/base/units.ts';
import { report, rounded, times } from './support/report.ts';
import { timeSaxpyHost, timeSaxpyRun, type Saxpy } from './support/saxpy.ts';

const MAX_RATIO = 1.5;
const LINES_EACH = 10;

const { values: flags } = parseArgs({
  options: { device: { type: 'string', default: 'cpu' }, lines: { type: 'string', default: '20000' } },
});

const steps = (id: number): string =>
  ['v ^= v >> 7;', `v *= ${2 * id + 1}u;`, `v += ${id}u;`, 'v ^= v << 3;', 'v *= 77u;'].join('\n  ');
const saxpy = (
  calls: string,
): string => `__kernel void saxpy(int n, float a, __global const float* x, __global float* y) {
  uint i = get_global_id(0), v = i;
${calls}  if (i < n) y[i] += a * x[i] + (n == 1 ? v : 0);
}\n`;

const SHAPES: Record<string, (ids: number[]) => string> = {
  'kernels, of which one runs': (ids) =>
    ids
      .map((id) => `__kernel void k${id}(__global uint* y) {\n  uint v = y[0];\n  ${steps(id)}\n  y[0] = v;\n}\n\n`)
      .join('') + saxpy(''),
  'functions, all of which the kernel calls': (ids) =>
    ids.map((id) => `uint f${id}(uint v) {\n  ${steps(id)}\n  return v;\n}\n\n`).join('') +
    saxpy(ids.map((id) => `  v = f${id}(v);\n`).join('')),
};

function coldEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, XDG_CACHE_HOME: makeScratchFolder('bench'), CUDA_CACHE_DISABLE: '1' };
}

for (const [shape, text] of Object.entries(SHAPES)) {
  for (const lines of [Number(flags.lines) / 10, Number(flags.lines)]) {
    const source = path.join(makeScratchFolder('bench'), 'long.cl');
    writeFileSync(source, text([...Array(Math.round(lines / LINES_EACH)).keys()]));
    const work: Saxpy = { source, device: flags.device as Saxpy['device'], count: 4096, local: 64 };
    const hostMs = timeSaxpyHost(work, 1, coldEnvironment());
    const { ms, result } = await timeSaxpyRun(work, ['--no-verdict'], coldEnvironment());
    // The plain kernel, and each form of the probes that ran. Time lost on one that was given up counts against us.
    const builds = 1 + (result.probe?.tried.length ?? 0);
    const ratio = ms / (builds * hostMs);
    report({
      work: `A source of ${formatCount(lines)} lines: ${shape}`,
      result: `${rounded(ms / 1000)} s, with ${plural(builds, 'build')}`,
      baseline: `the host builds and launches it once in ${rounded(hostMs / 1000)} s; ours takes ${times(ms / hostMs)} that, or ${times(ratio)} for each build`,
      target:
        lines === Number(flags.lines)
          ? { text: `at most ${times(MAX_RATIO)} the driver’s builds`, met: ratio <= MAX_RATIO }
          : undefined,
    });
  }
}
