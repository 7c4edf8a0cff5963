import { readFileSync, statSync } from 'node:fs';
import { ZescopeError } from '../../shared/base/errors.ts';
import { decodeSource } from '../../shared/base/text.ts';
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

/** The same as text. One NUL passes, as it ends a source that was dumped from memory. */
export function readText(file: string, maxBytes: number): string {
  const text = decodeSource(readInput(file, maxBytes));
  if (!/\0.?\0/s.test(text)) return text;
  throw new ZescopeError('input', `${file} is not text, or is UTF-16 with no byte order mark. Save it as UTF-8.`);
}
