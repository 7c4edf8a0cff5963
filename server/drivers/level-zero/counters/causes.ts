// The driver says little about why it refuses. These work out the cause, and what would fix it.
import { errorCode, messageOf } from '../../../../shared/base/errors.ts';
import type { Missing } from '../../../../shared/model/reading.ts';
import { permissionProblem } from '../../../devices/counter-permission.ts';
import { installAdvice } from '../../../system/advice.js';
import type { Need } from '../../../system/packages.js';

/** What Intel's driver needs for counters, and what brings each. */
export const METRIC_LIBRARIES: Record<string, Need> = {
  'libigdmd.so.1': 'metricsDiscovery',
  'libigdml.so.1': 'metricsLibrary',
};

/** Why a streamer did not open. */
export function openProblem(error: unknown, root = '/'): Missing {
  const said = messageOf(error).replace(/\.$/, '');
  const failed = (cause: string, fix?: string): Missing => ({ reason: 'failed', message: `${cause} (${said}).`, fix });
  switch (errorCode(error)) {
    case 'ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE':
    case 'ZE_RESULT_ERROR_NOT_AVAILABLE':
      return failed('Another program is using the counters', 'Stop the other profiler, or the other zescope.');
    case 'ZE_RESULT_ERROR_DEVICE_LOST':
      return failed('The device was lost');
    case 'ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS':
    case 'ZE_RESULT_ERROR_UNKNOWN': {
      const forbidden = permissionProblem(root);
      if (forbidden) return { ...forbidden, message: `${forbidden.message} ${said}.` };
      return failed(
        'The kernel refused the stream: another profiler may have the counters, or the period may be too short',
        'Stop any other profiler or zescope, or ask for a longer period.',
      );
    }
    default:
      return { reason: 'failed', message: `${said}.` };
  }
}

/** Why a device lists no metric groups. `said` is the driver's own answer. */
export function catalogueProblem(said: string, missingLibraries: string[]): Missing {
  if (missingLibraries.length > 0) {
    return {
      reason: 'unsupported',
      message: `The driver cannot load ${missingLibraries.join(' or ')} (${said}).`,
      fix: installAdvice(...missingLibraries.map((name) => METRIC_LIBRARIES[name])),
    };
  }
  return {
    reason: 'unsupported',
    message: `The driver has no counters for it (${said}).`,
    fix: `Update ${Object.keys(METRIC_LIBRARIES).join(' and ')} to match the driver, or hide any GPU that they do not know with ZE_AFFINITY_MASK.`,
  };
}
