import { expect, test } from 'vitest';
import { Observations } from './interference.ts';

test('seeing nothing counts only where the whole time was watched, but seeing something always counts', () => {
  const seen = new Observations<string>(String);
  seen.add(0, 10, { value: [] });
  seen.add(10, 20, { value: [] });
  seen.add(30, 40, { value: ['thermal limit'] });
  seen.add(40, 50, { value: [] });
  seen.add(50, 60, { missing: { reason: 'denied', message: 'No.' } });

  expect(seen.between(5, 15)).toEqual({ value: [] });
  expect(seen.between(15, 25).missing?.reason).toBe('not-sampled');
  expect(seen.between(22, 28).missing?.reason).toBe('not-sampled');
  expect(seen.between(45, 55).missing?.reason).toBe('denied');
  expect(seen.between(5, 55)).toEqual({ value: ['thermal limit'] });
});
