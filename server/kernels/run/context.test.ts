import { expect, test } from 'vitest';
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import { limitFromResources } from '../../../shared/threads/occupancy.ts';
import { resourcesOf } from './context.ts';
import type { Step } from '../arguments/bind.ts';

// Intel's driver gives an XVE 10, 8, 6, 5 and 4 threads of 96, 128, 160, 192 and 256 registers, up to its slots.
test.each([
  ['20.1.4', 8, 128, 8, 'thread slots'],
  ['20.1.4', 8, 256, 4, 'large registers'],
  ['20.1.4', 8, undefined, 8, 'thread slots'],
  ['12.0.0', 7, 128, 7, 'thread slots'],
  ['30.0.4', 10, 96, 10, 'thread slots'],
  ['30.0.4', 10, 160, 6, 'large registers'],
  ['30.0.4', 10, 192, 5, 'large registers'],
  ['35.11.0', 8, 256, 8, 'thread slots'],
  ['35.11.0', 8, 512, 4, 'large registers'],
])(
  'an XVE of %s with %i slots holds, of threads with %s registers, %i',
  (ipVersion, slotsPerCore, registers, held, why) => {
    const device = { dialect: 'intel', ipVersion, cores: 160, coresPerCluster: 8, slotsPerCore } as KernelDevice;
    const step = { local: [32], args: [] } as unknown as Step;
    expect(limitFromResources(resourcesOf(step, { simdWidth: 16, registers }, device)!)).toEqual({
      threads: 160 * held,
      reason: expect.stringContaining(why),
    });
  },
);
