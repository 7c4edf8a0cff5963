import { expect, test } from 'vitest';
import { RowPacker, packedBytes, unpackRows } from './packed-rows.ts';
import { keepable } from './sink.ts';

const rows = {
  baseNs: 5n,
  endNs: Float64Array.of(1, 2, 3),
  durationNs: Float64Array.of(1, 1, 1),
  columns: [
    Uint8Array.of(1, 0, 1),
    BigUint64Array.of(2n ** 64n - 1n, 0n, 7n),
    Float32Array.of(0.5, NaN, 2),
    Uint32Array.of(4, 5, 6),
    Float64Array.of(0.1, 0.2, 0.3),
  ],
};
const packed = { baseNs: 5n, length: 3, types: '41203' };

test('batches of every type lie one after another, each array padded to 8 bytes', () => {
  const packer = new RowPacker(new ArrayBuffer(512));
  packer.add(rows, packed.types);
  packer.add(rows, packed.types);
  const bytes = 24 + 24 + 8 + 24 + 16 + 16 + 24;
  expect([packedBytes(packed), packer.usedBytes]).toEqual([bytes, 2 * bytes]);
  for (const at of [0, bytes]) expect(unpackRows(packed, packer.buffer, at)).toEqual(rows);
});

test('a batch that is kept outlasts the memory that it came in', () => {
  const packer = new RowPacker(new ArrayBuffer(512));
  packer.add(rows, packed.types);
  const kept = keepable({ method: 'append', value: { table: 't', ...unpackRows(packed, packer.buffer, 0) } });
  new Uint8Array(packer.buffer).fill(0);
  expect(kept.value).toEqual({ table: 't', ...rows });
});
