import { expect, test } from 'vitest';
import type { StallTable } from '../../counters/stalls.ts';
import type { LaunchCounter } from '../result.ts';
import type { Instruction } from './listing.ts';
import { executedCounters, placeStalls } from './measured.ts';

const code = (lengths: number[]) => {
  let end = 0;
  return lengths.map((length) => ({ offset: (end += length) - length }) as Instruction);
};
const sampled = (base: bigint, offsets: number[]) =>
  ({
    rows: offsets.map((offset, rank) => ({ address: `0x${(base + BigInt(offset)).toString(16)}`, total: 99 - rank })),
  }) as StallTable;
// Instructions start at 0, 16, 32, 48, 64, 72, 88, 104, 120, 128, 144, 160, 176 and 192.
const mixed = code([16, 16, 16, 16, 8, 16, 16, 16, 8, 16, 16, 16, 16, 16]);

test('samples land on their instructions wherever the kernel was loaded, and another kernel’s are left out', () => {
  const placed = placeStalls(mixed, sampled(0xffff_8000_ffe2_0040n, [64, 72, 104, 128, 40_000]));
  expect(placed?.map(({ offset, total }) => [offset, total])).toEqual([
    [64, 99],
    [72, 98],
    [104, 97],
    [128, 96],
  ]);
});

test('samples that fit in several places, or in none, are not placed', () => {
  expect(placeStalls(code(Array(20).fill(16)), sampled(0x1000n, [64, 80, 96]))).toBeUndefined();
  expect(placeStalls(mixed, sampled(0x1000n, [64, 72, 80, 88]))).toBeUndefined();
});

test('executed-instruction counters are found in either spelling', () => {
  const names = ['XVE_INST_EXECUTED_ALU0_ALL', 'XveInstExecutedSendAll', 'XVE_ACTIVE'];
  expect(executedCounters(names.map((name) => ({ name }) as LaunchCounter)).map(({ name }) => name)).toEqual(
    names.slice(0, 2),
  );
});
