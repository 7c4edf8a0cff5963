// `npm test` runs every check, and `npm test -- unit e2e` the stages named.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { runTestbed, whyTestbedCannotRun } from '../testbed/setup/stage.js';
import { nativeSources } from './native-sources.js';
import { setUp } from './setup/index.js';
import { unpacked } from './setup/machine.js';
import { make } from './setup/native.js';
import { hasProgram, root, run, say, tool } from './setup/shell.js';

const INSTALL_TEST = 'scripts/install.test.ts';

/** Repeated at the end, where they are not lost among the tests' lines. @type {string[]} */
const notices = [];

/** What some tests take from conda-forge, and the variable that tells them its folder. */
const FROM_CONDA = [
  {
    // It has the calls that Debian's lacks.
    what: 'a newer Level Zero loader',
    variable: 'ZESCOPE_TEST_NEWER_LOADER',
    spec: 'level-zero',
    prefix: 'build/newer-loader',
    file: 'lib/libze_loader.so.1',
  },
  {
    what: 'Intel’s CPU runtime',
    variable: 'ZESCOPE_TEST_INTEL_CPU',
    spec: 'intel-opencl-rt=2025.3',
    prefix: 'build/intel-cpu',
    file: 'etc/OpenCL/vendors/intel-ocl-cpu.icd',
  },
];

/** @param {(typeof FROM_CONDA)[number]} wanted */
async function getFromConda({ what, variable, spec, prefix, file }) {
  if (process.env[variable] !== undefined) return;
  const installed = path.join(root, prefix, file);
  if (!existsSync(installed) && hasProgram('micromamba')) {
    const from = ['--override-channels', '--channel', 'conda-forge', spec];
    await run(['micromamba', 'create', '--yes', '--prefix', path.join(root, prefix), ...from], { quiet: true });
  }
  if (existsSync(installed)) process.env[variable] = path.dirname(installed);
  else say(`The tests on ${what} are skipped: they get it with micromamba.`);
}

/** @param {string} folder */
function testPrograms(folder) {
  const names = readdirSync(path.join(root, folder)).filter((name) => name.endsWith('-test'));
  return names.map((name) => [path.join(root, folder, name)]);
}

/** @type {Record<string, () => Generator<string[]>>} */
const commands = {
  *format() {
    yield [tool('prettier'), '--check', '--log-level', 'warn', '.'];
    yield ['clang-format-15', '--dry-run', '--Werror', ...nativeSources];
  },
  *lint() {
    yield [tool('eslint'), '--max-warnings', '0'];
  },
  *types() {
    yield [tool('tsc')];
    yield [
      tool('svelte-check'),
      '--workspace',
      'web',
      '--tsconfig',
      '../tsconfig.json',
      '--fail-on-warnings',
      '--output',
      'human',
    ];
  },
  *native() {
    yield make('WERROR=1', 'SANITIZE=1', 'test-programs');
    yield* testPrograms('build/native-sanitized');
  },
  *unit() {
    yield [tool('vitest'), 'run', '--exclude', INSTALL_TEST];
  },
  *install() {
    yield [tool('vitest'), 'run', INSTALL_TEST];
  },
  *e2e() {
    yield [tool('playwright'), 'test', '--config', 'e2e'];
  },
};

/** The stages of one list run side by side: tests spend much of their time waiting. */
const schedule = [['format', 'lint', 'types', 'native', 'install'], ['unit', 'e2e'], ['testbed']];
const stages = schedule.flat();

/**
 * @param {string} name
 * @param {boolean} quiet
 */
async function runCommands(name, quiet) {
  let passed = true;
  for (const command of commands[name]()) {
    const { ok, output } = await run(command, { quiet });
    if (!ok || name === 'unit' || name === 'e2e') console.error(output);
    passed &&= ok;
  }
  return passed ? 'passed' : 'FAILED';
}

async function runTestbedIfAble() {
  const obstacle = whyTestbedCannotRun();
  if (obstacle) {
    notices.push(`SKIPPED: the test bed of Intel's real software cannot run here, since ${obstacle}.`);
    return process.env.ZESCOPE_TEST_NO_SKIPS ? 'FAILED' : 'skipped';
  }
  const { passed, drift } = await runTestbed();
  if (drift) notices.push(`DRIFT: ${drift}.`);
  return passed ? 'passed' : drift ? 'drifted' : 'FAILED';
}

/**
 * @param {string} name
 * @param {boolean} quiet
 */
async function runStage(name, quiet) {
  const startedMs = performance.now();
  const outcome = await (name === 'testbed' ? runTestbedIfAble() : runCommands(name, quiet));
  say(`${name}: ${outcome} in ${Math.round((performance.now() - startedMs) / 1000)} s`);
  return outcome !== 'FAILED';
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : stages;
if (!chosen.every((name) => stages.includes(name))) {
  say(`The stages are: ${stages.join(', ')}.`);
  process.exit(2);
}

await setUp({ forTests: true });
process.env.PATH += path.delimiter + path.join(unpacked, 'usr/bin');
for (const wanted of FROM_CONDA) await getFromConda(wanted);

for (const together of schedule) {
  const names = together.filter((name) => chosen.includes(name));
  if (names.length > 0) say(`Checking: ${names.join(', ')}`);
  const results = await Promise.all(names.map((name) => runStage(name, names.length > 1)));
  if (results.includes(false)) process.exitCode = 1;
}
notices.forEach(say);
say(process.exitCode ? 'Some checks FAILED.' : `All ${notices.length > 0 ? 'other ' : ''}checks passed.`);
