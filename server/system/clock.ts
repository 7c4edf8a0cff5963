import { optionalAddon } from './addons.ts';

const addon = optionalAddon<Record<'nowNs' | 'wallNs', () => bigint>>('clock');

/**
 * CLOCK_MONOTONIC_RAW, the driver's clock. Node's own is slewed by NTP and drifts from it; it stands in only where
 * there was no compiler, and so no driver to agree with.
 */
export const nowNs: () => bigint = addon?.nowNs ?? (() => process.hrtime.bigint());

/** Since 1970. `Date` has only milliseconds, which would set the files of a job's ranks that far apart. */
export const wallNs: () => bigint = addon?.wallNs ?? (() => BigInt(Date.now()) * 1_000_000n);
