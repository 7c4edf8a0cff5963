import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { isStream, targetOf } from '../../system/atomic-write.ts';
import { explained } from '../../system/file-errors.ts';
import { refuseLocked } from '../../system/output-lock.ts';

/** The same for every name of a file. Undefined for a device or a pipe, which any number of writers can share. */
export function identityOf(file: string): string | undefined {
  try {
    const stat = statSync(file, { bigint: true });
    return stat.isFile() ? `${stat.dev} ${stat.ino}` : undefined;
  } catch {
    return path.resolve(file);
  }
}

function checkWritable(flag: string, file: string): void {
  if (file === '-' || file === '')
    throw new ZescopeError('input', `${flag} needs a file’s name. It cannot write to stdout.`);
  // A file is replaced by another, which is made in its folder.
  const needed = isStream(file) ? [file] : [path.dirname(targetOf(file)), ...(existsSync(file) ? [file] : [])];
  explained('write', file, () => needed.forEach((name) => accessSync(name, constants.W_OK)));
  refuseLocked(file);
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ZescopeError('input', `Cannot write ${file}: it is a folder.`);
  }
}

/** Before any work, refuses outputs that cannot be written, or that would replace an input or each other. */
export function checkOutputs(outputsByFlag: Record<string, string | undefined>, inputs: string[] = []): void {
  const roles = new Map(inputs.map((file) => [identityOf(file), 'an input of this command']));
  for (const [flag, file] of Object.entries(outputsByFlag)) {
    if (file === undefined) continue;
    checkWritable(flag, file);
    const identity = identityOf(file);
    const role = identity && roles.get(identity);
    if (role) throw new ZescopeError('input', `${file} is ${role}. Choose another name for ${flag}.`);
    roles.set(identity, `already the file for ${flag}`);
  }
}
