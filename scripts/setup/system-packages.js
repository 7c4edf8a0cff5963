import { rmSync } from 'node:fs';
import { adviceFor } from '../../server/system/advice.js';
import { packaging } from '../../server/system/packages.js';
import { thisSystem } from '../../server/system/system.js';
import { install, isHarmless, unpack, unpackOcloc, updatedApt } from './apt.js';
import { linkHeaders } from './headers.js';
import { ownOcloc, thisMachine } from './machine.js';
import { findMissing, hasIntelCompiler, planFor, wouldMixStacks } from './requirements.js';
import { hasProgram, say } from './shell.js';
import { fingerprint, isStamped, stamp } from './stamps.js';

/** @param {boolean} forTests */
function survey(forTests) {
  const [machine, system] = [thisMachine(), thisSystem(process.env)];
  const missing = findMissing(machine, system, forTests);
  return { machine, system, missing, plan: () => planFor(missing, machine, system) };
}

/**
 * @param {ReturnType<typeof planFor>} steps
 * @param {'install' | 'unpack'} how
 */
const listed = (steps, how) =>
  steps.map((step) => `\n  ${step[how].join(' ').padEnd(36)} ${packaging[step.need].purpose}`).join('');

/** @param {boolean} forTests */
async function installMissing(forTests) {
  const apt = await updatedApt();
  if (!apt) return say('Installing system packages takes root or sudo.');
  /** @param {ReturnType<typeof planFor>} some */
  const namesOf = (some) => some.flatMap((step) => step.install);
  const offered = survey(forTests)
    .plan()
    .filter((step) => step.install.length > 0);
  const steps = isHarmless(namesOf(offered)) ? offered : offered.filter((step) => isHarmless(step.install));
  if (steps.length === 0) return;
  say(`Installing these system packages, which can take a few minutes:${listed(steps, 'install')}`);
  await install(apt, namesOf(steps));
}

/** @param {boolean} forTests */
async function unpackMissing(forTests) {
  const { machine, plan } = survey(forTests);
  const steps = plan().filter((step) => step.unpack.length > 0 && (step.need !== 'ocloc' || hasIntelCompiler(machine)));
  if (steps.length === 0) return;
  say(`Unpacking what is needed of these inside build/:${listed(steps, 'unpack')}`);
  const whole = steps.filter(({ need }) => need !== 'ocloc').flatMap((step) => step.unpack);
  if (whole.length > 0) await unpack(whole);
  for (const step of steps.filter(({ need }) => need === 'ocloc')) await unpackOcloc(step.unpack);
}

/** @param {ReturnType<typeof survey>} state */
function report({ machine, system, missing }) {
  const lines = missing.map(({ need }) => {
    const advice = wouldMixStacks(need, machine, system)
      ? 'Get it where your Intel driver came from: another source’s could replace parts of that.'
      : adviceFor([need], system);
    return `\n  For ${packaging[need].purpose}: ${advice}`;
  });
  if (lines.length > 0) say(`Some features are off until you add what they need.${lines.join('')}`);
  if (missing.some(({ need }) => need.endsWith('Headers')))
    say('Headers that you have elsewhere can be named in ZESCOPE_HEADERS.');
  if (lines.some((line) => line.includes('sudo')) && process.getuid?.() !== 0)
    say('If you cannot use sudo, see “Without apt or root” in docs/install.md.');
}

/**
 * Gets what is missing where it can, and says how to get the rest.
 * @param {{ forTests?: boolean, mayInstall: boolean }} options Without `mayInstall`, nothing outside build/ changes.
 */
export async function setUpSystemPackages({ forTests = false, mayInstall }) {
  linkHeaders();
  let state = survey(forTests);
  const attempt = () => {
    const sources = fingerprint(['/etc/apt/sources.list', '/etc/apt/sources.list.d']);
    return [process.getuid?.(), mayInstall, sources, ...state.missing.map(({ need }) => need)].join(' ');
  };
  const mayFetch = hasProgram('apt-get') && !process.env.ZESCOPE_NO_INSTALL;
  // What could not be had last time is not tried again at every start.
  if (state.missing.length > 0 && mayFetch && (forTests || !isStamped('system', attempt()))) {
    if (mayInstall && state.missing.some((wanted) => !wanted.unpack)) await installMissing(forTests);
    await unpackMissing(forTests);
    state = survey(forTests);
    stamp('system', attempt());
  }
  if (hasProgram('ocloc')) rmSync(ownOcloc, { recursive: true, force: true });
  report(state);
}
