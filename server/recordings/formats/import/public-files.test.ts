import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasPublicData, publicData } from '../../../testing/environment.ts';
import { read } from '../testing/read.ts';

const readPublic = (file: string) => read(readFileSync(path.join(publicData, file)));
const ANSWER = /(?:FACTS:|;) ([^;:]+): n=(\d+) mean=([\d.]+) max=([\d.]*\d)/g;

describe.skipIf(!hasPublicData)('files from real GPUs', () => {
  test('each gives the answers that are recorded beside it', async () => {
    const sources = readFileSync(path.join(publicData, 'SOURCES.tsv'), 'utf8').split('\n');
    const recordings = sources.filter((line) => line.startsWith('recordings/'));
    expect(recordings).not.toEqual([]);
    for (const line of recordings) {
      const file = line.split('\t')[0];
      const found = await readPublic(file);
      const answers = [...line.matchAll(ANSWER)];
      expect(answers, file).not.toEqual([]);
      expect(
        found.warnings.filter((warning) => !warning.includes('has no times')),
        file,
      ).toEqual([]);

      const calls = found.kernels.reduce((sum, kernel) => sum + kernel.calls, 0);
      const launches = {
        count: calls,
        mean: found.kernels.reduce((sum, { totalNs }) => sum + totalNs, 0) / calls / 1000,
        max: Math.max(...found.kernels.map(({ maxNs }) => maxNs!)) / 1000,
      };
      for (const [, column, count, mean, max] of answers) {
        const name = column.replace(/\[.*/, '');
        const figures = column.startsWith('gpu_op') ? launches : found.series.find((series) => series.name === name)!;
        expect([figures.count, figures.max], `${file} ${column}`).toEqual([Number(count), Number(max)]);
        expect(Math.abs(figures.mean! - Number(mean)), `${file} ${column}`).toBeLessThanOrEqual(Number(mean) * 1e-9);
      }
    }
  });

  const sumOf = (rows, key: string) => rows.reduce((sum, row) => sum + row[key], 0);
  const overall = (rows) => [sumOf(rows, 'calls'), sumOf(rows, 'totalNs')];

  test('unitrace’s text and nvidia-smi’s log give their recorded answers', async () => {
    const timing = await readPublic('traces/unitrace_d_grf.txt');
    expect(overall(timing.kernels)).toEqual([21, 2_360_080]);
    expect(timing.kernelProperties.map(({ registers }) => registers)).toEqual([256, 128, 128, 128]);
    const { hostCalls } = await readPublic('traces/unitrace_h_ze_gemm.txt');
    expect([hostCalls.length, ...overall(hostCalls)]).toEqual([30, 145, 31_574_184]);
    const timeline = await readPublic('traces/unitrace_device_timeline.txt');
    expect([Object.values(timeline.spans).reduce((a, b) => a + b), timeline.kernels[0].maxNs]).toEqual([75, 227_360]);
    const log = await readPublic('traces/nvidia-smi_e.csv');
    expect(log.find('utilization.gpu')).toMatchObject({ count: 107, mean: expect.closeTo(3.673, 3) });
    expect(log.find('memory.used').mean).toBeCloseTo(797.112, 3);
    const spilling = await readPublic('counters/bmg_k64_timing_properties.txt');
    expect(spilling.kernelProperties).toMatchObject([{ spillBytes: 3840, privateBytes: 2432, simdWidth: 16 }]);
    expect([spilling.kernels[0].calls, spilling.submissions[0].submitNs]).toEqual([2, 317_707]);
    expect((await readPublic('counters/pvc_gemm_ComputeBasic.txt')).kernelProperties[0].slmBytes).toBe(8);
    expect([timing, timeline, log, spilling].flatMap(({ warnings }) => warnings)).toEqual([]);
  });

  test('PyTorch’s traces give theirs', async () => {
    expect(overall((await readPublic('traces/kineto_alexnet.json.gz')).kernels)).toEqual([98, 66_203_000]);
    expect((await readPublic('torch/two_streams.pt.trace.json.gz')).spans).toMatchObject({ kernel: 4, copy: 4 });
    expect((await readPublic('traces/kineto_range_profiler.json.gz')).series[0].count).toBe(77);
  });

  test('the H100 tables give their medians and their stragglers', async () => {
    const balanced = await readPublic('threads/h100_gemm_balanced.csv');
    expect(balanced.threads).toMatchObject({
      count: 32_768,
      invalid: 0,
      cycles: { median: expect.closeTo(157_510, -1) },
    });
    expect(balanced.findings.map(({ kind }) => kind)).not.toContain('stragglers');
    const { findings } = await readPublic('threads/h100_gemm_stragglers.csv');
    expect(findings.find(({ kind }) => kind === 'stragglers')!.groups).toEqual(
      Array.from({ length: 16 }, (_, k) => 508 + 509 * k),
    );
  });
});
