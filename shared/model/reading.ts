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
