import { expect, test } from 'vitest';
import { toPlainJson } from '../../../shared/protocol/json.ts';
import { jsonPieces } from './long-json.ts';

test('long arrays come in short pieces that add up to the whole text, and other work goes on between them', async () => {
  const start = BigUint64Array.from({ length: 40_000 }, (_, at) => 2n ** 53n - 20_000n + BigInt(at));
  const offset = new Float64Array(2 ** 15).fill(NaN);
  const answer = {
    none: undefined,
    'a "key"': [undefined, { start, short: [1] }, { offset }],
    data: Buffer.alloc(20_000),
  };
  const pieces = [];
  setImmediate(() => pieces.push(''));
  for await (const piece of jsonPieces(answer)) pieces.push(piece);

  expect(pieces.join('')).toBe(toPlainJson(answer));
  expect(pieces).toContain('');
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(toPlainJson(start).length / 2);
});
