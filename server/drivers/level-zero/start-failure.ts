import { ZescopeError, errorCode, messageOf } from '../../../shared/base/errors.ts';
import { installAdvice } from '../../system/advice.js';

export const lacksLoader = (error: unknown): boolean => ['LIBRARY_ABSENT', 'LIBRARY_BROKEN'].includes(errorCode(error));

/** A loader or an addon is there and does not load. That is a fault whether or not there is a GPU. */
export const isLoadFailure = (message: string): boolean => message.includes(' cannot be loaded (');

/** For a library that the dynamic linker refuses. */
export function linkerAdvice(said: string): string {
  return /GLIBCXX_|CXXABI_/.test(said)
    ? 'It needs a newer libstdc++ than the one that Node loads. Put the folder of that one first in LD_LIBRARY_PATH, or use the system’s Node.'
    : 'Install it again with what it depends on, or take the faulty copy’s folder out of LD_LIBRARY_PATH.';
}

/** Why Level Zero did not start, with the fix. Other errors are given back as they are. */
export function initializationError(error: unknown): unknown {
  const explained = (kind: 'environment' | 'denied', cause: string, fix: string): ZescopeError =>
    new ZescopeError(kind, `${cause} (${messageOf(error)}).`, { fix });

  switch (errorCode(error)) {
    case 'LIBRARY_ABSENT':
      return explained('environment', 'There is no Level Zero loader', installAdvice('levelZeroLoader'));
    case 'LIBRARY_BROKEN':
      return explained('environment', 'The Level Zero loader cannot be loaded', linkerAdvice(messageOf(error)));
    case 'ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS':
      return explained(
        'denied',
        'This user may not open the GPU',
        'Join the group that owns /dev/dri/renderD*, usually with `sudo usermod -aG render $USER`, and log in again.',
      );
    case 'ZE_RESULT_ERROR_UNINITIALIZED':
      return explained('environment', 'No driver found an Intel GPU', 'Run `zescope doctor`.');
    default:
      return error;
  }
}
