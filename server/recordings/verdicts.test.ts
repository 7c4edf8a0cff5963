import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { flagsText } from '../../shared/model/flags.ts';
import { runCli, temporaryFolder } from '../testing/app.ts';
import { hasPublicData, publicData } from '../testing/environment.ts';
import { asRecording, summarizeFile } from './any-file.ts';
import { RecordingFile } from './file/recording-file.ts';

const near = (value: number, share = 0.005) => expect.toSatisfy((found) => Math.abs(found / value - 1) <= share);
const kinds = ({ findings }) => findings.map(({ kind }) => kind);

/** 100 µs of arithmetic, then 100 µs of reading. */
function sampledFile(): string {
  const header =
    'Kernel,GlobalInstanceId,GpuTime[ns],GpuCoreClocks[cycles],XVE_INST_EXECUTED_ALU0_ALL[events],XVE_INST_EXECUTED_ALU0_ALL_UTILIZATION[%],XVE_INST_EXECUTED_ALU2_ALL[events],GPU_MEMORY_BYTE_READ[bytes],GPU_MEMORY_BYTE_WRITE[bytes],XVE_ACTIVE[%],XVE_STALL[%],QueryBeginTime[ns]';
  // 160 XVEs have 320,000 slots in 2,000 clocks.
  const rows = Array.from({ length: 200 }, (_, row) =>
    row < 100
      ? `fma,1,1000,2000,288000,90,0,0,0,95,5,${1000 * (row + 1)}`
      : `copy,2,1000,2000,16000,5,0,400000,10000,10,90,${1000 * (row + 1)}`,
  );
  const file = path.join(temporaryFolder(), 'sampled.csv');
  writeFileSync(file, [header, ...rows, ''].join('\n'));
  return file;
}

test('a timeline has derived series, and a band that follows the limit', async () => {
  await asRecording(sampledFile(), {}, (file) =>
    RecordingFile.use(file, ({ timeline }) => {
      const named = (wanted: string) => timeline.index().series.find(({ name }) => name === wanted)!;
      const valuesOf = (name: string) => {
        const { max } = timeline.buckets(named(name).id, { level: 16, first: 0, length: 5 });
        return [max[0], max[2], max[4]];
      };
      expect(valuesOf('Device memory bandwidth')).toEqual([0, near(410e9), NaN]);
      expect(valuesOf('Float pipe use')).toEqual([near(90), near(5), NaN]);
      expect(
        valuesOf('Limited by')
          .slice(0, 2)
          .map((bits) => flagsText(named('Limited by'), bits)),
      ).toEqual(['Compute', 'Memory']);
      expect(timeline.statistics(named('Device memory bandwidth').id).aggregate).toEqual(near(205e9));
      expect(named('L3 hit ratio')).toBeUndefined();
    }),
  );
});

test('a run with the analysis preset has a verdict', async () => {
  const cwd = temporaryFolder();
  writeFileSync(path.join(cwd, 'k.cl'), 'kernel void k(global int* a) { a[get_global_id(0)] = 1; }');
  const line = 'run k.cl --global 64 --local 16 --arg a=64 --repeats 1 --simulate bmg -e analysis --json';
  const { counters, bottleneck } = (await runCli(line.split(' '), { cwd })).json();
  expect([...new Set(counters.map(({ group }) => group))].sort()).toEqual(['ComputeBasic', 'VectorEngineStalls']);
  expect(bottleneck.message).toMatch(/^(Limited by|No verdict)/);
});

test('samples that name their kernel give each its own verdict', async () => {
  const { kernels } = await summarizeFile(sampledFile());
  expect(Object.fromEntries(kernels.map(({ name, bottleneck }) => [name, bottleneck]))).toMatchObject({
    fma: { limiter: 'compute', utilization: near(0.9), flopsPerSecond: near(0.9 * 160 * 32 * 2e9) },
    copy: {
      limiter: 'memory',
      utilization: null,
      bytesPerSecond: near(410e9),
      message: expect.stringContaining('would be 90 %'),
    },
  });
});

// The expected figures are those of SOURCES.tsv beside the files, which has their authors' diagnoses too.
describe.skipIf(!hasPublicData)('counters from real GPUs', () => {
  const fileOf = (name: string) => path.join(publicData, 'counters', name);
  const run = async (command: string, ...names: string[]) =>
    (await runCli([command, ...names.map(fileOf), '--json'])).json();
  const passesOf = (kernel: string) =>
    ['timing_properties.txt', 'VectorEngineStalls.csv', 'ComputeBasic.csv'].map((part) => `bmg_${kernel}_${part}`);

  test('the attention kernel with a tile of 64 is at 38 % of XMX, and its properties name the cause', async () => {
    const [alone] = (await summarizeFile(fileOf('bmg_k64_ComputeBasic.csv'))).kernels;
    const bottleneck = { limiter: 'latency', unit: 'xmx', utilization: near(0.383), flopsPerSecond: near(37.7e12) };
    expect(alone.bottleneck).toMatchObject({ ...bottleneck, bytesPerSecond: near(27.3e9, 0.04) });
    expect(alone.unchecked!.map(({ what }) => what)).toContain('spills');
    expect(alone.figures!.units!.find(({ id }) => id === 'memory')!.utilization).toBeNull();
    expect(alone.figures!.traffic).toContainEqual(
      expect.objectContaining({ level: 'l1', hitRatio: near(0.914), writtenBytes: near(1167e9) }),
    );

    const [joined] = (await run('summary', ...passesOf('k64'))).kernels;
    expect(joined.bottleneck).toMatchObject(bottleneck);
    expect(joined.findings).toMatchObject([{ kind: 'spills', speedup: near(2.25), speedupBasis: 'bound' }]);
  });

  test('with a tile of 32 it is at 70 %, and neither its stalls nor its private memory are a finding', async () => {
    const [kernel] = (await run('summary', ...passesOf('k32'))).kernels;
    expect(kernel.bottleneck).toMatchObject({
      limiter: 'matrix',
      utilization: near(0.698),
      flopsPerSecond: near(68.7e12),
    });
    expect(kinds(kernel)).toEqual([]);
  });

  test('compare explains the change by the times that moved', async () => {
    const explain = async (group: string) =>
      (await run('compare', `bmg_k64_${group}.csv`, `bmg_k32_${group}.csv`)).kernels[0].explanation;
    const [basic, stalls] = await Promise.all([explain('ComputeBasic'), explain('VectorEngineStalls')]);
    expect(basic.speedup).toEqual(near(1.82));
    expect(basic.message).toMatch(/stalled fell from 921 ms to 296 ms.*\(XMX\) stayed at about 588 ms.*L1 writes fell/);
    // Its share rose from 16.5 to 29.6 %.
    expect(stalls.times.find(({ name }) => name.includes('arithmetic'))).toMatchObject({
      base: near(253e6),
      candidate: near(249e6),
    });
    expect(stalls.message).toContain('(SBID) fell');
  });

  test('the Ponte Vecchio GEMM is at the limit of its matrix pipe, whatever its occupancy', async () => {
    const { kernels } = await run('summary', 'pvc_gemm_ComputeBasic.txt', 'pvc_gemm_VectorEngine138.txt');
    const [gemm] = kernels;
    expect(gemm.bottleneck).toMatchObject({
      limiter: 'matrix',
      utilization: near(0.894),
      flopsPerSecond: near(228e12, 0.01),
    });
    expect(gemm.figures).toMatchObject({ activity: { occupancy: near(0.468) }, threadSlots: 448 * 8 });
    expect(gemm.figures.flops).toContainEqual(
      expect.objectContaining({ precision: 'XMX FP16', perSecond: near(228e12, 0.01) }),
    );
    expect([kinds(gemm), gemm.checked]).toEqual([[], expect.arrayContaining(['occupancy', 'spills'])]);

    const brief = kernels.find(({ name }) => name.startsWith('binary_test'));
    expect(brief).toMatchObject({ bottleneck: { limiter: 'unknown', utilization: null }, findings: [] });
  });
});
