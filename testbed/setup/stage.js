// The `testbed` stage of `npm test`. docs/testing.md describes it.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hasProgram, root, run, say, tool } from '../../scripts/setup/shell.js';
import { outputOf } from '../../server/system/query.js';
import { bed } from './paths.js';
import { buildStandIn, installSycl, SYCL_VERSION } from './programs.js';
import { makeRoot, preparePreload, versionsIn } from './roots.js';
import { setUpSidCheckout } from './sid-checkout.js';

const KNOWN_VERSIONS = 'testbed/sid-versions.json';

/** @returns {string | undefined} */
export function whyTestbedCannotRun() {
  if (process.arch !== 'x64') return 'Intel’s software is built for x86-64';
  if (process.getuid?.() !== 0) return 'making its roots takes root';
  // The Debian 12 root runs what this machine compiles.
  if (!outputOf(['getconf', 'GNU_LIBC_VERSION']).startsWith('glibc 2.36')) return 'it needs Debian 12 as its host';
  const missing = ['mmdebstrap', 'micromamba', 'bwrap'].filter((name) => !hasProgram(name));
  if (missing.length > 0) return `it needs ${missing.join(' and ')}`;
  if (!outputOf(['unshare', '--mount', 'echo', 'works'])) return 'this container may not make a mount namespace';
  return undefined;
}

/** @param {Record<string, string>} versions */
const listed = (versions) => Object.entries(versions).map((pair) => pair.join(' '));

/**
 * Returns sid's packages that differ from those that the tests are known to pass with.
 * @param {boolean} isSetUp Until `npm start` has worked, a missing package says nothing of sid.
 */
function reportVersions(isSetUp) {
  /** @type {Record<string, string>} */
  const known = JSON.parse(readFileSync(path.join(root, KNOWN_VERSIONS), 'utf8'));
  const sid = versionsIn('sid', Object.keys(known));
  say(`Debian sid, over xe: ${listed(sid).join(', ')}; SYCL ${SYCL_VERSION}`);
  say(`Debian 12, over i915: ${listed(versionsIn('bookworm', ['intel-opencl-icd', 'libze1'])).join(', ')}`);
  return Object.keys(known)
    .filter((name) => (sid[name] ? sid[name] !== known[name] : isSetUp))
    .map((name) => (sid[name] ? `${name} ${sid[name]}` : `a successor of ${name}`));
}

/** @param {string[][]} commands */
async function allPass(commands) {
  const results = await Promise.all(
    commands.map((command) => run(command, { quiet: true, env: { ZESCOPE_TESTBED_SID_BUILD: '1' } })),
  );
  for (const { output } of results) console.error(output);
  return results.every(({ ok }) => ok);
}

/** @param {unknown} error */
function failed(error) {
  say(error instanceof Error ? error.message : String(error));
  return false;
}

/**
 * Sid changes daily, and a change of its own must not stop work that has nothing to do with it. So a failure counts
 * only while sid can be installed and has the known versions. Otherwise it is reported as drift.
 * @returns {Promise<{ passed: boolean, drift?: string }>}
 */
export async function runTestbed() {
  const [hasSid, hasRest] = await Promise.all([
    makeRoot('sid').then(() => true, failed),
    Promise.all([makeRoot('bookworm'), installSycl()]).then(() => true, failed),
  ]);
  if (!hasRest) return { passed: false };
  if (!hasSid) return { passed: false, drift: 'Debian sid cannot be installed today, so nothing of the test bed ran' };

  const isReady = await setUpSidCheckout()
    .then(async (output) => {
      writeFileSync(path.join(bed, 'npm-start.log'), output, { flag: 'a' });
      preparePreload('sid');
      preparePreload('bookworm');
      await buildStandIn();
      return true;
    })
    .catch(failed);
  const changed = reportVersions(isReady).join(', ');
  const passed =
    isReady &&
    (await allPass([
      [tool('vitest'), 'run', '--mode', 'testbed'],
      [tool('playwright'), 'test', '--config', 'testbed'],
    ]));
  if (!changed) return { passed };
  const outcome = passed ? `the tests pass: put them in ${KNOWN_VERSIONS}` : 'the tests FAIL with them';
  return { passed, drift: `Debian sid has moved to ${changed}, and ${outcome}` };
}
