import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { ZescopeError, messageOf } from '../../shared/base/errors.ts';
import { builtPath, nativePath } from './paths.ts';

/** An addon that opens a driver is loaded only in a device host or a runner, never in the web process. */
export function loadAddon<Exports>(name: string): Exports {
  const file = builtPath(`${name}.node`, `The native part "${name}"`);
  try {
    return createRequire(import.meta.url)(file) as Exports;
  } catch (error) {
    throw new ZescopeError('environment', `The native part "${name}" cannot be loaded (${messageOf(error)}).`, {
      fix: 'It may have been built on another system, or with a newer compiler than this Node’s libraries: remove build/native in the zescope folder, and run `npm run build` there.',
    });
  }
}

/** For an addon that something in JavaScript can stand in for. */
export function optionalAddon<Exports>(name: string): Exports | undefined {
  return existsSync(nativePath(`${name}.node`)) ? loadAddon(name) : undefined;
}
