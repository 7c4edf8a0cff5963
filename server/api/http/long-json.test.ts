import { expect, onTestFinished, test, vi } from 'vitest';
import { decodeFrame } from '../../../shared/protocol/frame.ts';
import { toPlainJson } from '../../../shared/protocol/json.ts';
import { asFileBytes } from '../../system/file-bytes.ts';
import { refuseIntricateJson } from './json-shape.ts';
import { framePieces, jsonPieces } from './long-json.ts';

const start = BigUint64Array.from({ length: 40_000 }, (_, at) => 2n ** 53n - 20_000n + BigInt(at));
const answer = {
  none: undefined,
  'a "key"': [null, { start, short: [1] }, { offset: new Float64Array(2 ** 15).fill(NaN) }],
  data: new Uint8Array(20_001),
  rows: Array.from({ length: 6000 }, (_, at) => ({ at: BigInt(at), name: 'é', endNs: Infinity, of: { $: at } })),
};

test('a long answer comes in short pieces that add up to the whole text, and other work goes on between them', async () => {
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 5));
  onTestFinished(() => clock.mockRestore());
  const pieces = [];
  setImmediate(() => pieces.push(''));
  for await (const piece of jsonPieces(answer)) pieces.push(piece);

  expect(pieces.join('')).toBe(toPlainJson(answer));
  expect(pieces).toContain('');
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(toPlainJson(answer.rows).length * 0.6);
});

test('a file in an answer is base64 in JSON and bytes in a frame, whatever its name', async () => {
  const bytes = Uint8Array.from({ length: 500_000 }, (_, at) => at % 251).subarray(3);
  const files = { data: { $: asFileBytes(bytes), short: asFileBytes(Buffer.from('any')) } };
  let text = '';
  for await (const piece of jsonPieces(files)) text += piece;

  expect(JSON.parse(text)).toEqual({ data: { $: Buffer.from(bytes).toString('base64'), short: 'YW55' } });
  expect(Buffer.compare(decodeFrame(Buffer.concat(await framePieces(files))).data.$, bytes)).toBe(0);
});

test('the pieces of a frame add up to the answer', async () => {
  expect(decodeFrame(Buffer.concat(await framePieces(answer)))).toEqual(answer);
});

test('JSON is refused for its depth or its number of values, and never for what is in its texts', async () => {
  const check = (text: string, most = 50_000) => refuseIntricateJson(Buffer.from(text), most);
  await check('['.repeat(64) + ']'.repeat(64));
  await expect(check('['.repeat(65))).rejects.toThrow('64 levels');
  await check(JSON.stringify({ source: '\\"[{,'.repeat(100_000), path: 'ends in \\', more: '[['.repeat(99) }));
  const numbers = JSON.stringify(Array(50_001).fill(1));
  await expect(check(numbers)).rejects.toThrow('50,000 values');
  await check(numbers, 50_001);
  await expect(check(JSON.stringify(Array(50_000).fill({})), 1e6)).rejects.toThrow('lists and objects');
});
