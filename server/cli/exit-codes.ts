import type { ErrorKind } from '../../shared/base/errors.ts';

export const exitCodes = {
  success: 0,
  failedCheck: 1,
  badInput: 2,
  environment: 3,
  inconclusive: 4,
  interrupted: 130,
} as const;

const { success, failedCheck, badInput, environment, inconclusive, interrupted } = exitCodes;

/** Of `compare` and of `self-check`. */
export const exitCodeOfVerdict = {
  pass: success,
  holds: success,
  regression: failedCheck,
  differs: failedCheck,
  inconclusive,
};

export function exitCodeOfKind(kind: ErrorKind): number {
  if (kind === 'cancelled') return interrupted;
  return kind === 'input' || kind === 'limit' || kind === 'not-found' ? badInput : environment;
}
