import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeFrame, encodeFrame } from './frame.ts';
import { toPlainJson } from './json.ts';

test('a frame carries what JSON cannot, at any alignment', () => {
  const message = {
    time: 2n ** 64n - 1n,
    values: [NaN, -Infinity, 1.5],
    columns: [
      new Uint8Array([1, 2, 3]),
      new BigUint64Array([2n ** 63n + 1n]),
      new Float32Array([0.5, NaN]).subarray(1),
    ],
    usersOwn: { $: 'bigint', text: 'not a marker' },
  };
  const shifted = new Uint8Array([0, ...encodeFrame(message)]).subarray(1);
  expect(decodeFrame(shifted)).toEqual(message);
});

test('any JSON comes back the same', () => {
  fc.assert(
    fc.property(fc.json(), (text) => void expect(decodeFrame(encodeFrame(JSON.parse(text)))).toEqual(JSON.parse(text))),
  );
});

test('a frame that is cut short is refused, and never read past its end', () => {
  const frame = encodeFrame({ values: new Float64Array(4) });
  for (let length = 0; length < frame.length; length++) {
    expect(() => decodeFrame(frame.subarray(0, length))).toThrow(/Malformed binary frame/);
  }
});

test('plain JSON keeps a large integer’s digits', () => {
  expect(
    toPlainJson({ small: 7n, large: new BigUint64Array([2n ** 53n + 1n]), bytes: Buffer.from([1]), none: NaN }),
  ).toBe('{"small":7,"large":["9007199254740993"],"bytes":[1],"none":null}');
});

test('arrays that share a buffer come back as they were, whether they touch, overlap or lie apart', () => {
  const { buffer } = Uint8Array.from({ length: 64 }, (_, at) => at + 1);
  const view = fc.tuple(fc.nat(4), fc.nat(6)).map(([at, length]) => new Uint32Array(buffer, 8 * at, length));
  fc.assert(fc.property(fc.array(view), (views) => void expect(decodeFrame(encodeFrame(views))).toEqual(views)));
});

test('a key named __proto__ stays a key', () => {
  const decoded = decodeFrame(encodeFrame({ ['__proto__']: { time: 1n } }));
  expect(Object.entries(decoded)).toEqual([['__proto__', { time: 1n }]]);
});
