import { expect, test } from 'vitest';
import { matchesPattern } from './patterns.ts';

test('a pattern is text, apart from its stars', () => {
  expect(['a.c', 'abc', 'A.C'].map((name) => matchesPattern('a.c', name))).toEqual([true, false, true]);
  expect(['aba', 'abba', 'ab-x-ba'].map((name) => matchesPattern('ab*ba', name))).toEqual([false, true, true]);
});
