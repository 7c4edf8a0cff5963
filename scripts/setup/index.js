import { bundle, describeAnswers } from './bundles.js';
import { buildNative, buildNativeStrictly } from './native.js';
import { compileNpmPackages, installNpmPackages } from './npm-packages.js';
import { isCheckout, say } from './shell.js';
import { setUpSystemPackages } from './system-packages.js';

/** Takes a fresh clone to a built one, skipping what is done. Exits if it cannot. */
export async function setUp({ forTests = false } = {}) {
  try {
    await Promise.all([setUpSystemPackages({ forTests, mayInstall: true }), isCheckout && installNpmPackages()]);
    if (!isCheckout) return await buildNative();
    await Promise.all([compileNpmPackages(), forTests ? buildNativeStrictly() : buildNative()]);
    await bundle('server');
    await Promise.all([bundle('web'), describeAnswers()]);
  } catch (error) {
    say(error instanceof Error ? error.message : String(error));
    process.exit(3);
  }
}
