import { expect, test } from 'vitest';
import type { BufferPlan } from '../arguments/buffers.ts';
import { planTiming } from '../arguments/timing.ts';
import { readOwnRecords } from './self-timed.ts';

function read(timing: string, values: number[], global: number[], local: number[], Values = BigUint64Array) {
  const size = Values.BYTES_PER_ELEMENT;
  const buffer = {
    name: 't',
    type: { kind: 'scalar', scalar: size === 8 ? 'ulong' : 'uint', size },
    count: values.length,
  } as BufferPlan;
  const columns = readOwnRecords(
    { t: new Uint8Array(Values.from(values, Values === BigUint64Array ? BigInt : Number).buffer) },
    planTiming(timing, [buffer]),
    { global, local },
  );
  return Object.fromEntries(
    Object.entries(columns).flatMap(([name, column]) =>
      column ? [[name, Array.from(column as Uint32Array, Number)]] : [],
    ),
  );
}

test('Intel’s ids together name a core, and unknown fields are skipped', () => {
  const records = [10, 20, 0, 1, 99, 7, 30, 25, 1, 1, 99, 1];
  expect(read('t:start,end,subslice_id,eu_id,_,mask', records, [8], [4])).toEqual({
    start: [10, 30],
    end: [20, 25],
    core: [0, 1],
    lanes: [3, 1],
    group: [0, 1],
  });
});

test('a record for each work-item belongs to that item’s group', () => {
  expect(read('t:cycles', [5, 6, 7, 8, 9, 10, 11, 0], [4, 2], [2, 1])).toEqual({
    start: Array(8).fill(0),
    end: [5, 6, 7, 8, 9, 10, 11, 0],
    group: [0, 0, 1, 1, 2, 2, 3, 3],
  });
});

test('a record for each work-group is not taken for a work-item’s because the buffer has room for those', () => {
  expect(read('t:cycles', [5, 6, 0, 0, 0, 0, 0, 0], [8], [4])).toEqual({ start: [0, 0], end: [5, 6], group: [0, 1] });
  expect(read('t:cycles', [5, 6, 7, 8, 0, 0, 0, 0], [8], [4]).group).toBeUndefined();
});

test('32-bit times may wrap during the launch', () => {
  const top = 2 ** 32;
  expect(read('t:start,end', [top - 30, top - 20, top - 10, 5, 10, 20], [3], [1], Uint32Array)).toMatchObject({
    start: [top - 30, top - 10, top + 10],
    end: [top - 20, top + 5, top + 20],
  });
});
