// The keys that scripts rely on. Others may be added, and none of these may go.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { runCli, temporaryFolder } from '../testing/app.ts';

const [text, number] = [z.string(), z.number()];
const some = (shape: z.ZodRawShape) => z.array(z.object(shape)).min(1);
const numbers = (...keys: string[]) => Object.fromEntries(keys.map((key) => [key, number]));

const devices = some({ name: text, uuid: text, simulated: z.boolean(), tiles: number });
const threads = z.object({
  ...numbers('count', 'invalid', 'spanCycles'),
  cycles: z.object(numbers('median', 'p99', 'max')),
});
const series = some({
  ...{ name: text, unit: text, device: text, tile: number.nullable(), group: text, provenance: text },
  ...numbers('count', 'missing', 'min', 'max', 'mean', 'aggregate'),
});
const LAUNCH = 'k.cl --kernel k --global 64 --local 16 --arg a=64 --seed 0';

test.each([
  ['devices --simulate max', { devices }],
  ['metrics GpuTime --simulate arc', { devices, metrics: some({ name: text, unit: text }) }],
  [
    'plan XVE_STALL_SBID L3_HIT --simulate arc',
    {
      compatible: z.literal(false),
      passes: some({ groups: some({ name: text, metrics: z.array(text).min(1) }) }),
      conflicts: z.array(text).min(2),
    },
  ],
  [
    `run ${LAUNCH} --device cpu --repeats 1`,
    {
      device: z.object({ name: text, simulated: z.boolean() }),
      time: z.object(numbers('medianNs')),
      threads,
      findings: z.array(z.unknown()),
      buffers: z.object({ a: z.object({ sum: z.literal(64) }) }),
    },
  ],
  [`mix ${LAUNCH} --width 16`, { stats: z.object(numbers('wavefronts', 'valu_insts')), lines: some(numbers('line')) }],
  [
    'isa k.cl --target acm-g10',
    {
      kernels: some({
        name: text,
        simdWidth: number,
        instructions: some({ text, line: number.nullable(), class: text }),
      }),
    },
  ],
  ['summary sample-h100-heating', { series, gaps: z.array(z.unknown()), threads: z.null() }],
  [
    'summary sample-h100-gemm',
    {
      kernels: some({ name: text, ...numbers('calls', 'totalNs') }),
      threads,
      findings: some({ kind: text, message: text, groups: z.array(number) }),
    },
  ],
  ['compare sample-h100-gemm sample-h100-gemm', { verdict: z.literal('pass') }],
])('`zescope %s --json` has its keys', async (line, shape) => {
  const cwd = temporaryFolder();
  writeFileSync(path.join(cwd, 'k.cl'), 'kernel void k(global int* a) { a[get_global_id(0)] = 1; }');
  const { code, json } = await runCli([...line.split(' '), '--json'], { cwd });
  expect([code, z.object(shape).safeParse(json()).error?.issues]).toEqual([0, undefined]);
});
