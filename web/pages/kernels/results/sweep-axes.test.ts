import { expect, test } from 'vitest';
import { pointName } from './sweep-axes.ts';

test.each([
  ['8×4 TS=8', { local: [8, 4], localExpression: 'TS,4', defines: { TS: 8 } }],
  ['abc,4', { local: null, localExpression: 'abc,4', defines: {} }],
  ['TS=8', { local: null, defines: { TS: 8 } }],
])('a point is named %s', (name, point) => expect(pointName(point)).toBe(name));
