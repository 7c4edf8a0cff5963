// What the test bed compiles from this checkout.
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { root, run, say } from '../../scripts/setup/shell.js';
import { outputOf } from '../../server/system/query.js';
import { built, rootOf, syclPrefix } from './paths.js';

export const SYCL_VERSION = '2025.3';
const ITT = path.join(syclPrefix, 'lib/libittnotify.a');

/**
 * @param {string} what
 * @param {string[]} command
 */
async function make(what, command) {
  const { ok, output } = await run(command, { quiet: true });
  if (!ok) throw new Error(`${what} failed:\n${output.slice(-4000)}`);
}

export async function installSycl() {
  if (existsSync(ITT)) return;
  say(`Installing Intel's SYCL compiler and runtime, and its ITT library, in ${syclPrefix}`);
  const from = ['--override-channels', '--channel', 'conda-forge', `dpcpp_linux-64=${SYCL_VERSION}`, 'ittapi-static'];
  await make('Installing SYCL', ['micromamba', 'create', '--yes', '--prefix', syclPrefix, ...from]);
}

export async function buildStandIn() {
  mkdirSync(built, { recursive: true });
  const folder = path.join(root, 'testbed/stand-in');
  const variables = [`OUT=${path.relative(folder, built)}`, `HEADERS=${path.join(rootOf('sid'), 'usr/include')}`];
  await make('Building the stand-in', ['make', '-s', `-j${os.availableParallelism()}`, '-C', folder, ...variables]);
}

/** Each NAME.cpp of testbed/sycl becomes the program NAME. */
export async function buildSyclPrograms() {
  const folder = path.join(root, 'testbed/sycl');
  const gcc = path.dirname(outputOf(['g++', '-print-libgcc-file-name']));
  for (const name of existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith('.cpp')) : []) {
    const [source, program] = [path.join(folder, name), path.join(built, path.basename(name, '.cpp'))];
    if (existsSync(program) && statSync(program).mtimeMs > statSync(source).mtimeMs) continue;
    const compiler = [path.join(syclPrefix, 'bin/icpx'), `--gcc-install-dir=${gcc}`, '--sysroot=/'];
    // Each kernel of causes.cpp is a module of its own, which the driver builds at its first launch.
    const split = name === 'causes.cpp' ? ['-fsycl-device-code-split=per_kernel'] : [];
    const flags = ['-fsycl', ...split, '-O1', '-idirafter', path.join(syclPrefix, 'include')];
    await make(`Compiling ${name}`, [...compiler, ...flags, source, ITT, '-o', program]);
  }
}
