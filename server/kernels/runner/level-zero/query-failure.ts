import { ZescopeError, messageOf } from '../../../../shared/base/errors.ts';
import { driverFailure } from '../../../devices/driver-failure.ts';
import { permissionProblem } from '../../../devices/counter-permission.ts';

/**
 * Why a launch could not be counted. The driver answers INVALID_ARGUMENT or UNKNOWN whatever the cause, and a sandbox
 * has no capabilities, so a query can be refused on a machine where streams work. Other errors are given back as they
 * are. `root` is where /proc and /sys are.
 */
export function queryFailure(error: unknown, root = '/'): unknown {
  const failure = driverFailure(error);
  if (!failure?.call.startsWith('zet') || failure.code === 'ZE_RESULT_ERROR_DEVICE_LOST') return error;
  const said = `The driver refused to count the kernel (${messageOf(error)}).`;
  const denial = permissionProblem(root);
  if (denial) {
    const message = `${said} ${denial.message} A kernel in the sandbox lacks it, even for root.`;
    return new ZescopeError('denied', message, { fix: denial.fix });
  }
  if (failure.call !== 'zetMetricQueryPoolCreate') return error;
  return new ZescopeError('environment', `${said} Another profiler may have the counters.`, {
    fix: 'Stop any other profiler or zescope.',
  });
}
