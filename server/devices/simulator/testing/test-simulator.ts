import { describe, onTestFinished } from 'vitest';
import type { Model } from '../variables.ts';
import { Simulator } from './simulator.ts';
import type { Conditions } from './types.ts';

/** A simulated machine that is removed when the test ends. Make it before the app that uses it. */
export function testSimulator(model: Model = 'arc', conditions: Partial<Conditions> = {}) {
  const simulator = new Simulator(model, conditions);
  onTestFinished(() => simulator.close());
  return simulator;
}

export const newerLoader = process.env.ZESCOPE_TEST_NEWER_LOADER;

/** Runs some tests under the system's loader, and under a newer one where there is one. Add `env` to the app's. */
export function describeLoaders(tests: (loader: { env: NodeJS.ProcessEnv; newer: boolean }) => void) {
  describe("on the system's loader", () => tests({ env: {}, newer: false }));
  describe.skipIf(!newerLoader)('on a newer loader', () =>
    tests({ env: { LD_LIBRARY_PATH: newerLoader }, newer: true }),
  );
}
