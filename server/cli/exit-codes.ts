import type { ErrorKind } from '../../shared/base/errors.ts';

export const exitCodes = {
  success: 0,
  failedCheck: 1,
  badInput: 2,
  environment: 3,
  inconclusive: 4,
  interrupted: 130,
} as const;

export const exitCodeOfKind: Record<ErrorKind, number> = {
  input: exitCodes.badInput,
  limit: exitCodes.badInput,
  'not-found': exitCodes.badInput,
  conflict: exitCodes.environment,
  unauthenticated: exitCodes.environment,
  denied: exitCodes.environment,
  'rate-limited': exitCodes.environment,
  environment: exitCodes.environment,
  internal: exitCodes.environment,
  cancelled: exitCodes.interrupted,
};
