import { readFileSync, statSync } from 'node:fs';
import { ZescopeError } from '../../shared/base/errors.ts';
import { formatBytes } from '../../shared/base/units.ts';
import { explained } from './file-errors.ts';

/** The whole of a file that a user named. */
export function readInput(file: string, maxBytes: number): Buffer {
  return explained('read', file, () => {
    const found = statSync(file);
    // Such as /dev/urandom, which has no size and no end.
    if (found.isCharacterDevice()) throw new ZescopeError('input', `Cannot read ${file}: it is a device.`);
    if (found.size <= maxBytes) return readFileSync(file);
    throw new ZescopeError('limit', `${file} is larger than the limit of ${formatBytes(maxBytes)}.`);
  });
}
