import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { decodeField, encodeField, formatAddress, parseAddress } from './address.ts';

test('a view with fields carries the version, and one without is only its path', () => {
  expect(formatAddress({ path: ['live'], fields: { range: '[1,2]' } })).toBe('#/live?v=1&range=[1,2]');
  expect(formatAddress({ path: ['recordings', 'a/b'], fields: {} })).toBe('#/recordings/a%2Fb');
});

test('any text or list survives the trip through a URL', () => {
  const schema = z.union([z.string(), z.array(z.string())]).default('');
  const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('12', 'true', '[]', '"a"', '%2C'));
  fc.assert(
    fc.property(fc.oneof(text, fc.array(text)), (value) => {
      const { hash } = new URL(`http://host/${formatAddress({ path: ['live'], fields: { it: encodeField(value) } })}`);
      expect(decodeField(schema, parseAddress(hash).fields.it)).toEqual(value);
    }),
  );
});

test('a damaged field has its default, and a number typed for a text is that text', () => {
  expect(decodeField(z.array(z.number()).default([]), '[1,2')).toEqual([]);
  expect(decodeField(z.string().optional(), '0')).toBe('0');
  expect(parseAddress('#/live/%E0%A4').path).toEqual(['live', '%E0%A4']);
});

test('a link from a later release keeps its page and loses its fields', () => {
  expect(parseAddress('#/live?v=2&range=1')).toEqual({ path: ['live'], fields: {}, tooNew: true });
});
