import path from 'node:path';
import { findLibrary, openClDrivers } from '../../server/system/files.js';
import { hasProgram, isInAny, root } from './shell.js';

/** Where packages that are only unpacked go. */
export const unpacked = path.join(root, 'build/unpacked');
/** Has links to the headers that the compiler would not find by itself. */
export const linkedHeaders = path.join(root, 'build/headers');
/** The prefix of an ocloc that was taken out of a driver's package. */
export const ownOcloc = path.join(root, 'build/ocloc');

export const SYSTEM_HEADERS = ['/usr/local/include', '/usr/include'];

/** @param {string} name */
export function compilerFinds(name) {
  const { CXX, CPATH, CPLUS_INCLUDE_PATH } = process.env;
  // conda's compiler, for one, has a system root of its own.
  const folders = [...(CXX ? [] : SYSTEM_HEADERS), path.join(unpacked, 'usr/include'), CPATH, CPLUS_INCLUDE_PATH];
  return isInAny(folders.join(path.delimiter), name);
}

/** @returns {import('./requirements.js').Machine} */
export function thisMachine() {
  const { libraries } = openClDrivers(process.env);
  const programFolders = [path.join(unpacked, 'usr/bin'), path.join(ownOcloc, 'bin')].join(path.delimiter);
  return {
    hasProgram: (...names) => hasProgram(...names) || names.some((name) => isInAny(programFolders, name)),
    hasLibrary: (name) => findLibrary(name, process.env) !== undefined,
    hasHeader: (name) => compilerFinds(name) || isInAny([linkedHeaders, ...SYSTEM_HEADERS].join(path.delimiter), name),
    hasOpenClDriver: (pattern) => libraries.some((library) => pattern.test(library)),
    variable: (name) => process.env[name],
  };
}
