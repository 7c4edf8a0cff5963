import { ZescopeError, messageOf } from '../../shared/errors.ts';
import type { DeviceProvider } from '../devices/provider.ts';
import { DRIVER_DEADLINE_MS, askRunner } from './runner-process.ts';

const fix = 'Install an OpenCL loader and PoCL (on Debian: apt install ocl-icd-libopencl1 pocl-opencl-icd).';

const openCl: DeviceProvider = {
  name: 'OpenCL',
  async discover(app) {
    const sightings = await askRunner(app, 'any', (runner) =>
      runner.call('devices', null, { deadlineMs: DRIVER_DEADLINE_MS }),
    ).catch((error: unknown) => {
      throw error instanceof ZescopeError && error.fix
        ? error
        : new ZescopeError('environment', messageOf(error), { fix });
    });
    if (sightings.length === 0) throw new ZescopeError('environment', 'The OpenCL loader found no device.', { fix });
    return sightings;
  },
};

export const kernelProviders: DeviceProvider[] = [openCl];
