// Where libraries, OpenCL drivers and toolchains are. Nothing is loaded.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { outputOf } from './query.js';

/**
 * @param {string | undefined} list As in PATH.
 * @param {string} [separator]
 */
export const absolutePaths = (list = '', separator = path.delimiter) =>
  list.split(separator).filter((entry) => path.isAbsolute(entry));

/**
 * Where the dynamic linker would find it.
 * @param {string} name
 * @param {NodeJS.ProcessEnv} env
 * @returns {string | undefined}
 */
export function findLibrary(name, env) {
  const folders = env.LD_LIBRARY_PATH ? env.LD_LIBRARY_PATH.split(path.delimiter) : [];
  return (
    folders.map((folder) => path.resolve(folder, name)).find(existsSync) ??
    outputOf(['ldconfig', '-p'])
      .split('\n')
      .find((line) => line.startsWith(`\t${name} `))
      ?.split(' => ')[1]
  );
}

/**
 * The prefixes that an activated oneAPI, conda or Spack environment, or a loaded module, makes known.
 * @param {NodeJS.ProcessEnv} env
 * @returns {string[]}
 */
export function toolchainPrefixes(env) {
  const roots = Object.keys(env).filter((name) =>
    /^(CONDA_PREFIX|CMPLR_ROOT|CMAKE_PREFIX_PATH|EBROOT\w+|(ONEAPI_)?(LEVEL_?ZERO|OPENCL)\w*_(ROOT|DIR|HOME|PATH))$/.test(
      name,
    ),
  );
  const inside = ['LD_LIBRARY_PATH', 'LIBRARY_PATH', 'PKG_CONFIG_PATH', 'PATH'].flatMap((name) =>
    absolutePaths(env[name]),
  );
  const prefixes = [
    ...roots.flatMap((name) => absolutePaths(env[name])),
    ...inside.map((folder) => folder.replace(/\/(s?bin|lib(64)?(\/[\w-]+-linux-gnu)?|share)(\/pkgconfig)?\/*$/, '')),
    path.join(env.ONEAPI_ROOT ?? '/opt/intel/oneapi', 'compiler/latest'),
  ];
  return [...new Set(prefixes)].filter((prefix) => !['', '/usr', '/usr/local'].includes(prefix) && existsSync(prefix));
}

/**
 * The files that register OpenCL drivers, and the libraries that they and OCL_ICD_FILENAMES name.
 * @param {NodeJS.ProcessEnv} env
 * @returns {{ registers: string[], libraries: string[] }}
 */
export function openClDrivers(env) {
  // A loader that was built for a prefix looks in that prefix.
  const own = absolutePaths(env.LD_LIBRARY_PATH).find((folder) => existsSync(path.join(folder, 'libOpenCL.so.1')));
  const usual = [...(own ? [path.join(own, '../etc/OpenCL/vendors')] : []), '/etc/OpenCL/vendors'];
  const chosen = absolutePaths(env.OCL_ICD_VENDORS || env.OPENCL_VENDOR_PATH);
  const registers = (chosen.length > 0 ? chosen : usual).filter(existsSync);
  /** @type {(place: string) => string[]} */
  const librariesOf = (place) => {
    if (/\.so[.\d]*$/.test(place)) return [place];
    if (place.endsWith('.icd')) return existsSync(place) ? [readFileSync(place, 'utf8').trim()] : [];
    const names = readdirSync(place).filter((name) => name.endsWith('.icd'));
    return names.flatMap((name) => librariesOf(path.join(place, name)));
  };
  const named = env.OCL_ICD_FILENAMES?.split(path.delimiter).filter(Boolean) ?? [];
  return { registers, libraries: [...registers.flatMap(librariesOf), ...named] };
}
