import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { ZescopeError } from '../shared/errors.ts';
import { nativePath } from './paths.ts';

/** An addon that opens a driver is loaded only in a device host or a runner, never in the web process. */
export function loadAddon<Exports>(name: string): Exports {
  const file = nativePath(`${name}.node`);
  if (!existsSync(file)) {
    throw new ZescopeError('environment', `The native part "${name}" was not built.`, {
      fix: 'Run `npm run build` in the zescope folder. It names any package that is missing.',
    });
  }
  return createRequire(import.meta.url)(file) as Exports;
}
