import { expect, test } from 'vitest';
import { findDevice } from './find-device.ts';

const gpu = { index: 0, uuid: 'aa', name: 'A GPU', unavailable: {} };

test.for([
  [[], undefined, 'environment', 'No device was found.'],
  [[], 0, 'environment', 'No device was found.'],
  [[gpu], 'cpu', 'environment', 'The CPU needs an OpenCL driver, such as PoCL.'],
  [[gpu], 1, 'input', 'There is no device "1". The devices are: 0 (A GPU).'],
])('a device that is absent is the fault of the machine or of the name: %#', ([devices, name, kind, message]) => {
  expect(() => findDevice(devices, name)).toThrow(expect.objectContaining({ kind, message }));
});
