import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import type { Driver } from '../../devices/driver.ts';
import { filesIn } from '../../app/sandbox/toolchain.ts';
import { installAdvice } from '../../system/advice.js';
import { DRIVER_DEADLINE_MS, askRunner } from '../../kernels/process/runner-process.ts';

const noOpenCl = (message: string): ZescopeError =>
  new ZescopeError('environment', message, { fix: installAdvice('openClLoader', 'pocl') });

export const openCl: Driver = {
  name: 'OpenCL',
  kinds: ['nvidia', 'opencl', 'cpu'],
  capabilities: ['kernels'],
  async discover(app) {
    const listings = await askRunner(app, 'any', (runner) =>
      runner.call('devices', null, { deadlineMs: DRIVER_DEADLINE_MS }),
    ).catch((error: unknown) => {
      throw error instanceof ZescopeError && error.fix ? error : noOpenCl(messageOf(error));
    });
    if (listings.length === 0) throw noOpenCl('The OpenCL loader found no device.');
    return listings;
  },
  deviceFiles: () => filesIn('/dev/dri', /^renderD\d+$/),
};
