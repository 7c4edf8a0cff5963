import { statSync } from 'node:fs';
import path from 'node:path';
import { ZescopeError } from '../../shared/errors.ts';

/** The same for every name of a file. Undefined for a device or a pipe, which any number of writers can share. */
function identityOf(file: string): string | undefined {
  try {
    const stat = statSync(file, { bigint: true });
    return stat.isFile() ? `${stat.dev} ${stat.ino}` : undefined;
  } catch {
    return path.resolve(file);
  }
}

/** Refuses outputs, given by their flags, that would replace an input or each other. */
export function refuseOverwriting(outputs: Record<string, string | undefined>, inputs: string[]): void {
  const roles = new Map(inputs.map((file) => [identityOf(file), 'an input of this command']));
  for (const [flag, file] of Object.entries(outputs)) {
    const identity = file && identityOf(file);
    if (!identity) continue;
    const role = roles.get(identity);
    if (role) throw new ZescopeError('input', `${file} is ${role}. Choose another name for ${flag}.`);
    roles.set(identity, `already the file for ${flag}`);
  }
}
