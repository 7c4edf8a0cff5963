import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CODEC, pack, unpack } from './codec.ts';

test('records of any width come back bit for bit, whatever range their words cover', () => {
  const field = fc.record({ least: fc.integer(), bits: fc.integer({ min: 0, max: 32 }) });
  const lengths = fc.constantFrom(1, 2, 63, 1023, 1024, 1500);
  const property = fc.property(fc.array(field, { minLength: 1, maxLength: 4 }), lengths, (fields, records) => {
    const words = Int32Array.from({ length: records * fields.length }, (_, at) => {
      const { least, bits } = fields[at % fields.length];
      return least + ((Math.imul(at * at, 0x9e3779b1) >>> 0) % 2 ** bits);
    });
    for (const recordBytes of [1, 4 * fields.length]) {
      const count = words.byteLength / recordBytes;
      const unpacked = unpack(CODEC, pack(words, count, recordBytes), count, recordBytes);
      expect(Buffer.from(unpacked).equals(Buffer.from(words.buffer))).toBe(true);
    }
  });
  fc.assert(property);
});

test('a constant column is its checksum and two field headers', () => {
  expect(pack(new BigUint64Array(4096).fill(2n ** 40n + 7n), 4096, 8)).toHaveLength(4 + 2 * 5);
});

test.each([99, 101])('a block of 100 records is not taken for %i', (records) => {
  const block = pack(
    Uint32Array.from({ length: 100 }, (_, at) => at),
    100,
    4,
  );
  expect(() => unpack(CODEC, block, records, 4)).toThrow(/damaged/);
});
