import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { looksRandom } from './noise.ts';

const noise = createHash('shake256', { outputLength: 4096 }).update('seed').digest();

test('the bytes of a hash look random', () => {
  expect(looksRandom(noise)).toBe(true);
});

test.each([
  ['the low bytes of a clock', (_, at) => at * 37 + (at >> 5)],
  ['a count that varies by 100', (byte) => byte % 100],
  ['multiples of four', (byte) => byte * 4],
  ['noise that ends halfway', (byte, at) => (at < 2048 ? byte : 0)],
])('%s, which can be compressed, do not', (_, byteAt) => {
  expect(looksRandom(Uint8Array.from(noise, byteAt))).toBe(false);
});
