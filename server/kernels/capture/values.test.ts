import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Layout, ScalarName } from '../../../shared/kernels/signature.ts';
import { SCALARS, viewOf } from '../arguments/scalars.ts';
import { encodeValue } from '../arguments/values.ts';
import { decodeValue } from './values.ts';

const scalarType = (scalar: ScalarName): Layout => ({ kind: 'scalar', scalar, size: SCALARS[scalar].size });

function throughLaunchFile(bytes: Uint8Array, type: Layout) {
  return encodeValue(JSON.parse(JSON.stringify(decodeValue(viewOf(bytes), type))), type, () => undefined);
}

test.each(Object.keys(SCALARS) as ScalarName[])('any %s but a NaN comes back bit for bit', (scalar) => {
  const { size, get } = SCALARS[scalar];
  fc.assert(
    fc.property(fc.uint8Array({ minLength: size, maxLength: size }), (bytes) => {
      fc.pre(!Number.isNaN(get(viewOf(bytes), 0)));
      expect(throughLaunchFile(bytes, scalarType(scalar))).toEqual(bytes);
    }),
  );
});

test('the floats that JSON lacks come back', () => {
  const bytes = new Uint8Array(Float32Array.of(-0, Infinity, -Infinity, NaN).buffer);
  expect(throughLaunchFile(bytes, { kind: 'vector', scalar: 'float', length: 4, size: 16 })).toEqual(bytes);
});

test('a union keeps an integer whose bits are a NaN', () => {
  const members = (['int', 'float'] as const).map((name) => ({ name, offset: 0, type: scalarType(name) }));
  const minusOne = Uint8Array.of(255, 255, 255, 255);
  expect(throughLaunchFile(minusOne, { kind: 'struct', members, size: 4 })).toEqual(minusOne);
});
