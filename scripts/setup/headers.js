// Only the two folders that are needed are linked: a prefix's whole include folder would shadow the system's.
import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { toolchainPrefixes } from '../../server/system/files.js';
import { SYSTEM_HEADERS, compilerFinds, linkedHeaders } from './machine.js';
import { root, say } from './shell.js';

/** Each folder, and a file that shows it to be whole. */
export const HEADERS = { level_zero: 'zes_ddi.h', CL: 'cl_layer.h' };

/**
 * @param {string[]} places Prefixes, include folders or source trees.
 * @param {keyof typeof HEADERS} name
 * @returns {string | undefined}
 */
export function findHeaders(places, name) {
  const layouts = [name, `include/${name}`, `include/sycl/${name}`, `linux/include/sycl/${name}`, 'include', '.'];
  return places
    .flatMap((place) => layouts.map((layout) => path.join(place, layout)))
    .find((folder) => existsSync(path.join(folder, HEADERS[name])));
}

/** ZESCOPE_HEADERS outranks the system's headers, which outrank a toolchain's. A link lasts until one is found again. */
export function linkHeaders() {
  const names = /** @type {(keyof typeof HEADERS)[]} */ (Object.keys(HEADERS));
  const { ZESCOPE_HEADERS = '', INIT_CWD = '' } = process.env;
  const named = ZESCOPE_HEADERS.split(path.delimiter)
    .filter(Boolean)
    .map((place) => path.resolve(INIT_CWD, place));
  for (const place of named.filter((place) => !names.some((name) => findHeaders([place], name))))
    throw new Error(`ZESCOPE_HEADERS names ${place}, which has neither level_zero/zes_ddi.h nor CL/cl_layer.h.`);

  for (const name of names) {
    const link = path.join(linkedHeaders, name);
    const current = existsSync(link) ? realpathSync(link) : undefined;
    const isMissing = !current && !compilerFinds(path.join(name, HEADERS[name]));
    const found = findHeaders(
      [...named, ...(isMissing ? [...SYSTEM_HEADERS, ...toolchainPrefixes(process.env)] : [])],
      name,
    );
    if (!found || realpathSync(found) === current) continue;
    say(`Using the headers in ${found}`);
    mkdirSync(linkedHeaders, { recursive: true });
    rmSync(link, { force: true });
    symlinkSync(realpathSync(found), link);
    // make does not follow system headers.
    if (!isMissing) rmSync(path.join(root, 'build/native'), { recursive: true, force: true });
  }
}
