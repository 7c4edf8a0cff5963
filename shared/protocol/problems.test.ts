import { expect, test } from 'vitest';
import * as z from 'zod';
import { parseInput } from './endpoint.ts';

test.each([
  [z.int().min(1), 0, 'must be at least 1'],
  [z.int().max(10_000), 20_000, 'must be at most 10,000'],
  [z.number().positive(), 0, 'must be more than 0'],
  [z.int(), 1.5, 'must be a whole number'],
  [z.number(), null, 'must be a number'],
  [z.number(), undefined, 'is missing'],
  [z.string().min(1), '', 'must not be empty'],
  [z.string().max(2), 'abc', 'must have at most 2 characters'],
  [z.enum(['a', 'b']), 'c', 'must be "a" or "b"'],
  [z.url(), 'nowhere', 'must be a URL'],
  [z.strictObject({}), { locale: 1 }, 'there is no field "locale"'],
  [z.number().min(10, 'the shortest period is 10 µs'), 1, 'the shortest period is 10 µs'],
])('a wrong field is explained in plain words (case %#)', (schema, value, problem) => {
  expect(() => parseInput(z.object({ field: schema }), { field: value })).toThrow(`field: ${problem}`);
});
