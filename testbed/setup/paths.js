import path from 'node:path';
import { root } from '../../scripts/setup/shell.js';

/** Holds all that the test bed installs, about 7 GB. Checkouts can share one. */
export const bed = path.resolve(process.env.ZESCOPE_TESTBED ?? path.join(root, 'build/testbed'));

/** @typedef {'sid' | 'bookworm'} Suite */

/** @param {Suite} suite */
export const rootOf = (suite) => path.join(bed, suite);
export const syclPrefix = path.join(bed, 'sycl');
/** A copy of the project, which `npm start` sets up inside the sid root. */
export const sidCheckout = path.join(bed, 'checkout');
/** What is compiled from this checkout: the stand-in and the SYCL programs. */
export const built = path.join(root, 'build/testbed-programs');
