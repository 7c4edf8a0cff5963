import { createRequire } from 'node:module';
import { builtPath } from './paths.ts';

/** An addon that opens a driver is loaded only in a device host or a runner, never in the web process. */
export function loadAddon<Exports>(name: string): Exports {
  const file = builtPath(`${name}.node`, `The native part "${name}"`);
  return createRequire(import.meta.url)(file) as Exports;
}
