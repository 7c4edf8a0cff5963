// A process has one C++ library, and Node loads the system's. An OpenCL driver from conda-forge needs its own, newer one.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../shared/base/errors.ts';
import { remember } from '../../shared/base/remember.ts';
import { findLibrary, openClDrivers } from './files.js';

const LIBRARY = 'libstdc++.so.6';
const usualVersions = new Map<string, number>();

/** The last number of its real name, as in libstdc++.so.6.0.30. */
const versionOf = (file = ''): number => Number(attempt(() => /\.6\.0\.(\d+)$/.exec(realpathSync(file))?.[1]) ?? 0);

/** The variable that lets a process load every registered driver, if it needs one. */
export function openClPreload(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const [newest] = openClDrivers(env)
    .libraries.filter((driver) => path.isAbsolute(driver) && !driver.startsWith('/usr/lib'))
    .flatMap((driver) => ['..', '../..'].map((folder) => path.join(driver, folder, LIBRARY)))
    .filter((file) => versionOf(file) > 0)
    .sort((a, b) => versionOf(b) - versionOf(a));
  if (!newest) return {};
  const usual = remember(usualVersions, env.LD_LIBRARY_PATH ?? '', () => versionOf(findLibrary(LIBRARY, env)));
  return versionOf(newest) > usual ? { LD_PRELOAD: newest } : {};
}
