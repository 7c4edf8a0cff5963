import { ZescopeError, messageOf } from '../../shared/errors.ts';
import { levelZeroFailure } from './level-zero-error.ts';

export const lacksLoader = (error: unknown): boolean => messageOf(error).startsWith('Cannot open');

/** Why Level Zero did not start, with the fix. Other errors are given back as they are. */
export function initializationError(error: unknown): unknown {
  const explained = (kind: 'environment' | 'denied', cause: string, fix: string): ZescopeError =>
    new ZescopeError(kind, `${cause} (${messageOf(error)}).`, { fix });

  if (lacksLoader(error)) return explained('environment', 'There is no Level Zero loader', 'Install libze1.');
  switch (levelZeroFailure(error)?.result) {
    case 'INSUFFICIENT_PERMISSIONS':
      return explained(
        'denied',
        'This user may not open the GPU',
        'Join the group that owns /dev/dri/renderD*, usually with `sudo usermod -aG render $USER`, and log in again.',
      );
    case 'UNINITIALIZED':
      return explained('environment', 'No driver found an Intel GPU', 'Run `zescope doctor`.');
    default:
      return error;
  }
}
