// SYCL programs with planted causes of lost time, traced on Intel's real driver.
//
// A busy machine holds up the program, or the thread that plays its GPU, and the true finding is then another one. So
// each run is checked for what no delay can change, and must have the shape of its trace in traces/, which was made in
// the same way. That trace must get the cause's finding. ZESCOPE_KEEP_TRACES=1 makes them anew: use a quiet machine.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { summarizeFile } from '../server/recordings/any-file.ts';
import { RecordingFile } from '../server/recordings/file/recording-file.ts';
import { tableId } from '../shared/model/series.ts';
import { Machine, syclEnv, syclProgram } from './machine.ts';
import { putThrottle, xe } from './sysfs/xe.ts';

const machine = new Machine('xe');
// 10,000 work-groups take 5 ms, one takes no time, and the batch of 64 MiB takes 67.1 ms to copy.
machine.plant({ 'kernel-us': 0, 'work-group-us': 0.5, 'copy-bytes-per-second': 1e9 });
afterAll(() => machine.close());

async function trace(cause: string, adapter: 'v1' | 'v2' = 'v2', throttles: string[] = []) {
  putThrottle(machine.tree, xe.frequency, throttles);
  const flags = ['--trace', '--no-counters', '--json', '-o', `${cause}.zescope`];
  const run = await machine.zescope(['record', ...flags, '--', syclProgram('causes'), cause], {
    env: syclEnv(adapter),
  });
  expect(run.code, run.stderr).toBe(0);
  const summary = run.json();
  expect([summary.trace.untimed, summary.steps.length]).toEqual([0, 4]);
  return summary;
}

async function keep(name: string, cause: string, file: string) {
  await machine.zescope(['export', `${cause}.zescope`, '--format', 'chrome', '-o', `${name}.json`]);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, gzipSync(readFileSync(path.join(machine.folder, `${name}.json`))));
}

/** The work, the range that each launch is linked to, and the calls that a rule looks for. Other calls depend on timing. */
function shapeOf({ kernels, ranges, hostCalls }) {
  const byName = (rows, describe) => Object.fromEntries(rows.map((row) => [row.name, describe(row)]));
  const telling = hostCalls.filter(({ name }) => /AppendLaunch|AppendMemoryCopy|ModuleCreate/.test(name));
  return {
    work: byName(kernels, ({ calls }) => calls),
    ranges: byName(ranges, ({ calls, deviceNs }) => [calls, kernels.find((it) => it.totalNs === deviceNs)?.name]),
    calls: byName(telling, ({ calls }) => calls),
  };
}

/** The joules of each sample over its duration. */
function energyRates(cause: string) {
  const rates = [];
  const places = new Map();
  const declare = (table) =>
    places.set(
      tableId(table),
      table.columns.findIndex(({ name }) => name === 'Card energy'),
    );
  const append = ({ table, durationNs, columns }) =>
    columns[places.get(table)]?.forEach((joules, row) => rates.push(joules / (durationNs[row] * 1e-9)));
  RecordingFile.use(path.join(machine.folder, `${cause}.zescope`), ({ timeline }) =>
    timeline.replay({ declare, append }),
  );
  return rates.filter(Number.isFinite);
}

async function traceBesideKept(name: string, ...[cause, ...rest]: Parameters<typeof trace>) {
  const file = path.join(import.meta.dirname, 'traces', `${name}.json.gz`);
  const fresh = await trace(cause, ...rest);
  if (process.env.ZESCOPE_KEEP_TRACES) await keep(name, cause, file);
  const kept = await summarizeFile(file);
  expect(shapeOf(fresh)).toEqual(shapeOf(kept));
  return { fresh, kept };
}

test('a healthy loop gets no finding, and its steps and kernels get the card’s energy', async () => {
  const { fresh, kept } = await traceBesideKept('healthy', 'healthy');
  expect(kept.findings).toEqual([]);
  const { kernels, steps, ranges, series } = fresh;
  expect(ranges).toMatchObject([{ name: 'forward', calls: 4, deviceNs: kernels[0].totalNs }]);
  expect(kernels).toMatchObject([{ name: 'Layer', calls: 16 }]);
  expect(kernels[0].minNs).toBeGreaterThanOrEqual(50e6);
  // The card draws the planted 150 W. A reading that was held up is stamped late, so its sample's joules come at a lower
  // rate, and the next one's at a higher.
  const { min, max } = series.find(({ name }) => name === 'Card power');
  expect([min < 1.01 * 150, max > 0.99 * 150]).toEqual([true, true]);
  const rates = energyRates('healthy');
  expect(rates.length).toBeGreaterThan(0);
  for (const [joules, ns] of [
    [kernels[0].joules, kernels[0].totalNs],
    [steps[1].joules, steps[1].spanNs],
  ]) {
    expect(joules / (ns * 1e-9)).toBeGreaterThan(0.99 * Math.min(...rates, 150));
    expect(joules / (ns * 1e-9)).toBeLessThan(1.01 * Math.max(...rates, 150));
  }
});

test('the same loop is throttled while the driver reports a power limit', async () => {
  const { fresh, kept } = await traceBesideKept('throttled', 'healthy', 'v1', ['pl1']);
  expect(fresh.spans.throttle).toBeGreaterThan(0);
  expect(kept.findings).toMatchObject([{ kind: 'throttled', worst: { name: 'power limit' } }]);
});

test.each([
  ['slow-input', 'v2', 'host-bound', 'load_batch'],
  ['tiny-kernels', 'v2', 'launch-bound', 'forward'],
  ['needless-wait', 'v1', 'sync-bound', 'check_converged'],
  ['pageable-copy', 'v2', 'copy-bound', 'Copy host to device'],
  ['long-build', 'v2', 'compile-time', 'zeModuleCreate'],
] as const)('%s under the %s adapter is %s', async (cause, adapter, kind, name) => {
  const { kept } = await traceBesideKept(cause, cause, adapter);
  expect(kept.findings[0]).toMatchObject({ kind, worst: { name } });
});

test('a kernel with more live values than registers is seen to spill', async () => {
  const summary = await trace('spills');
  let details;
  RecordingFile.use(path.join(machine.folder, 'spills.zescope'), ({ timeline }) =>
    timeline.replay({ span: (span) => span.name === 'Spilling' && (details = span.details) }),
  );
  // 300 floats for each of 16 work-items, less what its registers of 64 bytes hold.
  expect(details.simd).toBe(16);
  expect(details.spillBytes).toBeGreaterThanOrEqual(300 * 4 * 16 - 64 * details.registers);
  expect(summary.trace.spills).toEqual([{ name: 'Spilling', spillBytes: details.spillBytes }]);
});
