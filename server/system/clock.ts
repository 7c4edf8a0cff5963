import { optionalAddon } from './addons.ts';

/**
 * CLOCK_MONOTONIC_RAW, the driver's clock. Node's own is slewed by NTP and drifts from it; it stands in only where
 * there was no compiler, and so no driver to agree with.
 */
export const nowNs: () => bigint =
  optionalAddon<{ nowNs: () => bigint }>('clock')?.nowNs ?? (() => process.hrtime.bigint());
