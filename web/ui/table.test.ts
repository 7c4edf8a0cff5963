import { expect, test } from 'vitest';
import { sortRows } from './table.ts';

test('missing values come last in either direction', () => {
  const values = [2, null, 10n, NaN, 1];
  expect(sortRows(values, (value) => value)).toEqual([1, 2, 10n, null, NaN]);
  expect(sortRows(values, (value) => value, true)).toEqual([10n, 2, 1, null, NaN]);
});

test('numbers within names sort as numbers', () => {
  expect(sortRows(['tile 10', 'tile 2'], (name) => name)).toEqual(['tile 2', 'tile 10']);
});
