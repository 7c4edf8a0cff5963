// Records what each step was last done for, so that a second start skips it.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './shell.js';

const folder = path.join(root, 'build/stamps');

/**
 * @param {string} step
 * @param {string} state
 */
export function isStamped(step, state) {
  const file = path.join(folder, step);
  return existsSync(file) && readFileSync(file, 'utf8') === state;
}

/**
 * @param {string} step
 * @param {string} state
 */
export function stamp(step, state) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, step), state);
}

/**
 * Changes when any file in these files and folders does.
 * @param {string[]} paths
 */
export function fingerprint(paths) {
  const hash = createHash('sha256');
  for (const top of paths.map((name) => path.resolve(root, name)).filter((name) => existsSync(name))) {
    const names = statSync(top).isDirectory() ? readdirSync(top, { recursive: true, encoding: 'utf8' }).sort() : [''];
    for (const name of names)
      hash.update(`${name} ${statSync(path.join(top, name), { throwIfNoEntry: false })?.mtimeMs}\n`);
  }
  return hash.digest('hex');
}
