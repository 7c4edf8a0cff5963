import { rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { hasProgram, root, run, say } from './shell.js';
import { fingerprint, isStamped, stamp } from './stamps.js';

/** @param {string[]} args */
export function make(...args) {
  return ['make', '--silent', '--keep-going', '-C', 'native', `-j${os.availableParallelism()}`, ...args];
}

const built = () => fingerprint(['build/native/objects']);

/** A user's build: what does not compile is left out, and turns off only its own feature. */
export async function buildNative() {
  if (!hasProgram('make')) return say('Without make, the native parts are not built, so no device can be used.');
  if ((await run(make('--question'), { quiet: true })).ok) return;
  say('Building the native parts');
  const { ok, output } = await run(make(), { quiet: true });
  // It is larger than all the rest, and is made again when a source next needs it.
  rmSync(path.join(root, 'build/native/precompiled'), { recursive: true, force: true });
  if (ok) return;
  const causes = new Set(
    [...output.matchAll(/error: (.*)|make.*?: (\S+: No such file.*)/g)].map((match) => match[1] ?? match[2]),
  );
  say(`Some native parts were left out (\`make -k -C native\` shows more):\n  ${[...causes].slice(0, 5).join('\n  ')}`);
}

/** The tests' build, in which a warning is an error. */
export async function buildNativeStrictly() {
  // A user's build may have let warnings pass, so what it compiled is compiled again.
  if (!isStamped('strict', built())) rmSync(path.join(root, 'build/native'), { recursive: true, force: true });
  say('Building the native parts with warnings as errors');
  const { ok, output } = await run(make('WERROR=1', 'test-aids'), { quiet: true });
  stamp('strict', built());
  if (!ok) throw new Error(`The native build failed:\n${output}`);
}
