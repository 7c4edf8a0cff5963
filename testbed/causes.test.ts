// SYCL programs with planted causes of lost time, traced on Intel's real driver. Each must get its cause's finding.
import { afterAll, expect, test } from 'vitest';
import { Machine, syclEnv, syclProgram } from './machine.ts';
import { putThrottle, xe } from './sysfs/xe.ts';

const machine = new Machine('xe');
// 10,000 work-groups take 5 ms, one takes no time, and the batch of 64 MiB takes 67.1 ms to copy.
machine.plant({ 'kernel-us': 0, 'work-group-us': 0.5, 'copy-bytes-per-second': 1e9 });
afterAll(() => machine.close());

async function explain(cause: string, adapter: 'v1' | 'v2' = 'v2', throttles: string[] = []) {
  putThrottle(machine.tree, xe.frequency, throttles);
  // Other tests must not take the cores from the program, or from the threads that play its GPU.
  const program = ['sh', '-c', 'chrt --rr --pid 1 $$; exec "$0" "$1"', syclProgram('causes'), cause];
  const flags = ['--trace', '--no-counters', '--json', '-o', `${cause}.zescope`];
  const run = await machine.zescope(['record', ...flags, '--', ...program], { env: syclEnv(adapter) });
  expect(run.code, run.stderr).toBe(0);
  const summary = run.json();
  expect([summary.trace.untimed, summary.steps.length]).toEqual([0, 4]);
  return summary;
}

test('a healthy loop gets no finding, and its steps and kernels get the card’s energy', async () => {
  const { findings, kernels, steps, ranges } = await explain('healthy');
  expect(findings).toEqual([]);
  expect(ranges).toMatchObject([{ name: 'forward', calls: 4, deviceNs: kernels[0].totalNs }]);
  expect(kernels).toMatchObject([{ name: 'Layer', calls: 16 }]);
  expect(kernels[0].minNs).toBeGreaterThanOrEqual(50e6);
  // The card draws the planted 150 W.
  expect(kernels[0].joules / (150 * kernels[0].totalNs * 1e-9)).toBeCloseTo(1, 0);
  expect(steps[1].joules / (150 * steps[1].spanNs * 1e-9)).toBeCloseTo(1, 0);
});

test('the same loop is throttled while the driver reports a power limit', async () => {
  const { findings } = await explain('healthy', 'v1', ['pl1']);
  expect(findings).toMatchObject([{ kind: 'throttled', worst: { name: 'power limit' } }]);
});

test.each([
  ['slow-input', 'v2', 'host-bound', 'load_batch'],
  ['tiny-kernels', 'v2', 'launch-bound', 'forward'],
  ['needless-wait', 'v1', 'sync-bound', 'check_converged'],
  ['pageable-copy', 'v2', 'copy-bound', 'Copy host to device'],
  ['long-build', 'v2', 'compile-time', 'zeModuleCreate'],
] as const)('%s under the %s adapter is %s', async (cause, adapter, kind, name) => {
  const { findings } = await explain(cause, adapter);
  expect(findings[0]).toMatchObject({ kind, worst: { name } });
});
