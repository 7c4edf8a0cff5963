import { randomBytes } from 'node:crypto';
import { existsSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ZescopeError, attempt } from '../../shared/base/errors.ts';
import { fileFailure } from './file-errors.ts';

export const DRAFT_EXTENSION = '.part';

export interface ReplaceOptions {
  /** Keeps the replaced file as `NAME.old`. */
  keepOld?: boolean;
  /** Keeps other users from reading a file that is new. */
  ownerOnly?: boolean;
}

/** A name beside `file`, hidden and unused. */
export function draftPath(file: string): string {
  return path.join(path.dirname(file), `.zescope-${randomBytes(6).toString('hex')}${DRAFT_EXTENSION}`);
}

/** What a name stands for, so that a symbolic link is written through and stays a link. */
export const targetOf = (file: string): string => attempt(() => realpathSync(file)) ?? file;

/** A pipe or a device can only be written to. That goes for /dev/stdout too, even when it leads to a file. */
export const isStream = (file: string): boolean =>
  /^\/(dev\/(std|fd\/)|proc\/)/.test(file) || attempt(() => statSync(file).isFile()) === false;

function putInPlace(draft: string, target: string, { keepOld }: ReplaceOptions): void {
  // SQLite would roll one file's journal back into another.
  const journalOf = (file: string): string => `${file}-journal`;
  if (keepOld && existsSync(target)) {
    const old = `${target}.old`;
    renameSync(target, old);
    rmSync(journalOf(old), { force: true });
    if (existsSync(journalOf(target))) renameSync(journalOf(target), journalOf(old));
  }
  rmSync(journalOf(target), { force: true });
  renameSync(draft, target);
}

/**
 * Has `write` fill an empty file, and only then puts it in the place of `file`, whose mode it takes. A failure leaves
 * all as it was.
 */
export async function replaceFile<Result>(
  file: string,
  write: (draft: string) => Result | Promise<Result>,
  options: ReplaceOptions = {},
): Promise<Result> {
  if (isStream(file))
    throw new ZescopeError('input', `Cannot write ${file}: it is a folder or a device, not a plain file.`);
  const target = targetOf(file);
  const draft = draftPath(target);
  try {
    const old = statSync(target, { throwIfNoEntry: false });
    const handle = await open(draft, 'wx', old || options.ownerOnly ? 0o600 : undefined);
    try {
      const result = await write(draft);
      if (old) {
        // Only root can give a file away, but any member of its group can keep that.
        for (const uid of [-1, old.uid]) await handle.chown(uid, old.gid).catch(() => {});
        await handle.chmod(old.mode & 0o777);
      }
      // Otherwise a power cut could leave the new name with no data.
      await handle.sync();
      putInPlace(draft, target, options);
      return result;
    } finally {
      await handle.close();
    }
  } catch (error) {
    attempt(() => rmSync(draft));
    // Nobody asked for the draft, or can find it.
    if (error instanceof Error) attempt(() => (error.message = error.message.replaceAll(draft, () => file)));
    throw fileFailure(error, 'write', file);
  }
}

/** Writes a command's output: a file is replaced as a whole, and a pipe or a device is written to. */
export async function writeOutput(
  file: string,
  data: string | AsyncIterable<Uint8Array>,
  options?: ReplaceOptions,
): Promise<void> {
  if (!isStream(file)) return replaceFile(file, (draft) => writeFile(draft, data), options);
  await writeFile(file, data).catch((error: unknown) => {
    throw fileFailure(error, 'write', file);
  });
}
