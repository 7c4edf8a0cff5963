import { existsSync } from 'node:fs';
import path from 'node:path';
import { ZescopeError } from '../../shared/base/errors.ts';

function findPackageRoot(folder: string): string {
  if (existsSync(path.join(folder, 'package.json'))) return folder;
  if (folder === path.dirname(folder)) throw new Error('zescope is not inside its package folder.');
  return findPackageRoot(path.dirname(folder));
}

export const packageRoot = findPackageRoot(import.meta.dirname);

/** Has ocloc where the system packages it only with a GPU driver. Its library is in `lib`, beside this folder. */
export const unpackedPrograms = path.join(packageRoot, 'build/ocloc/bin');

/** The built form of a `NAME.entry.ts`. */
export function programPath(name: string): string {
  return path.join(packageRoot, 'dist/server', `${name}.js`);
}

/** An output of the native build. ZESCOPE_NATIVE_DIR selects another build, such as the sanitized one. */
export function nativePath(file: string): string {
  return path.join(process.env.ZESCOPE_NATIVE_DIR ?? path.join(packageRoot, 'build/native'), file);
}

export function notBuilt(title: string): ZescopeError {
  return new ZescopeError('environment', `${title} was not built.`, {
    fix: 'Run `npm run build` in the zescope folder. It names any package that is missing.',
  });
}

/** The path of a native output that the caller cannot do without. */
export function builtPath(file: string, title: string): string {
  if (!existsSync(nativePath(file))) throw notBuilt(title);
  return nativePath(file);
}
