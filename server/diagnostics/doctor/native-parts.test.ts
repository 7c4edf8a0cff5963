import { expect, test } from 'vitest';
import { buildChecks } from './native-parts.ts';

test('a whole build has no row, and a part that was left out is named with its fix', () => {
  expect(buildChecks()).toEqual([]);
  expect(buildChecks((file) => file !== 'json.node')).toEqual([
    {
      capability: 'Other native parts',
      state: 'partial',
      message: 'The build left out json.node.',
      fix: 'Run `npm run build` in the zescope folder.',
    },
  ]);
  expect(buildChecks((file) => !/opencl|capture/.test(file))).toMatchObject([
    { capability: 'Support for OpenCL', state: 'absent', fix: expect.stringContaining('ZESCOPE_HEADERS') },
  ]);
});
