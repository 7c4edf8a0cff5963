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
        found.warnings.filter((warning) => !warning.includes('1 s apart')),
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
