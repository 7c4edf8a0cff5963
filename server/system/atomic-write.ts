import { randomBytes } from 'node:crypto';
import { closeSync, openSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { ZescopeError } from '../../shared/base/errors.ts';
import { explained, fileFailure } from './file-errors.ts';

export const DRAFT_EXTENSION = '.part';

/** A name beside `file`, hidden and unused. */
export function draftPath(file: string): string {
  return path.join(path.dirname(file), `.zescope-${randomBytes(6).toString('hex')}${DRAFT_EXTENSION}`);
}

/** Has `write` fill an empty file, and only then puts it in the place of `file`. A failure leaves all as it was. */
export async function replaceFile<Result>(
  file: string,
  write: (draft: string) => Result | Promise<Result>,
): Promise<Result> {
  const draft = draftPath(file);
  explained('write', file, () => {
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) {
      throw new ZescopeError('input', `Cannot write ${file}: it is a folder or a device, not a plain file.`);
    }
    closeSync(openSync(draft, 'wx'));
  });
  try {
    const result = await write(draft);
    // SQLite would roll the old file's journal back into the new one.
    rmSync(`${file}-journal`, { force: true });
    renameSync(draft, file);
    return result;
  } catch (error) {
    rmSync(draft, { force: true });
    // Nobody asked for the draft, or can find it.
    if (error instanceof ZescopeError) error.message = error.message.replaceAll(draft, () => file);
    throw fileFailure(error, 'write', file);
  }
}
