import { existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { hasProgram, isInAny, outputOf, root } from './shell.js';

/** Where packages that are only unpacked go. */
export const unpacked = path.join(root, 'build/unpacked');

const ICD_FOLDER = '/etc/OpenCL/vendors';

/** @returns {import('./requirements.js').Machine} */
export function thisMachine() {
  const { CPATH, LD_LIBRARY_PATH } = process.env;
  const libraries = outputOf(['/sbin/ldconfig', '-p']);
  const headerFolders = ['/usr/include', '/usr/local/include', path.join(unpacked, 'usr/include'), CPATH].join(
    path.delimiter,
  );
  const icdFiles = existsSync(ICD_FOLDER) ? readdirSync(ICD_FOLDER).map((name) => path.join(ICD_FOLDER, name)) : [];
  const drivers = icdFiles
    .filter((file) => file.endsWith('.icd') && existsSync(file))
    .map((file) => readFileSync(file, 'utf8'));
  return {
    hasProgram: (...names) =>
      hasProgram(...names) || names.some((name) => existsSync(path.join(unpacked, 'usr/bin', name))),
    hasLibrary: (name) => libraries.includes(`\t${name} `) || isInAny(LD_LIBRARY_PATH, name),
    hasHeader: (name) => isInAny(headerFolders, name),
    hasOpenClDriver: (pattern) => drivers.some((driver) => pattern.test(driver)),
  };
}
