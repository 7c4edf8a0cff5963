import { ZescopeError, errorBody } from '../base/errors.ts';

/** Where a number came from. It travels with the number into the page, the API and every export. */
export type Provenance = 'measured' | 'simulated' | 'modelled' | 'imported';

export type MissingReason = 'unsupported' | 'denied' | 'dropped' | 'not-sampled' | 'failed';

/** Why there is no value. A missing value is never zero. */
export interface Missing {
  reason: MissingReason;
  message: string;
  fix?: string;
}

export type Reading<T> = { value: T; missing?: undefined } | { value?: undefined; missing: Missing };

export const provenanceOf = ({ simulated }: { simulated: boolean }): Provenance =>
  simulated ? 'simulated' : 'measured';

/** An error as the reason for a missing value. `errorFromMissing` goes the other way, and both keep a denial one. */
export function missingFromError(error: unknown, otherwise: MissingReason = 'failed'): Missing {
  const { kind, message, fix } = errorBody(error);
  return { reason: kind === 'denied' ? kind : otherwise, message, fix };
}

export function errorFromMissing({ reason, message, fix }: Missing): ZescopeError {
  return new ZescopeError(reason === 'denied' ? reason : 'environment', message, { fix });
}
