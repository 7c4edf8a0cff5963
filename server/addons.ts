import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { builtPath, nativePath } from './paths.ts';

/** An addon that opens a driver is loaded only in a device host or a runner, never in the web process. */
export function loadAddon<Exports>(name: string): Exports {
  const file = builtPath(`${name}.node`, `The native part "${name}"`);
  return createRequire(import.meta.url)(file) as Exports;
}

/** For an addon that something in JavaScript can stand in for. */
export function optionalAddon<Exports>(name: string): Exports | undefined {
  return existsSync(nativePath(`${name}.node`)) ? loadAddon(name) : undefined;
}
