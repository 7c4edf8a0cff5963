// A file in memory through which a child hands its parent bulk data, while the pipe only says what is there. A pipe
// holds 200 kB, which is all that a busy parent would get in each turn of its event loop, and every read of one
// allocates. The file's first byte is set while it has something that the parent has yet to read.
import { closeSync, readSync, writeSync, writevSync } from 'node:fs';
import { ZescopeError, attempt, messageOf } from '../../../shared/base/errors.ts';
import { loadAddon } from '../addons.ts';

const [EMPTY, FULL] = [Uint8Array.of(0), Uint8Array.of(1)];
const flag = new Uint8Array(1);

function createMailbox(): number {
  const addon = loadAddon<{ create(): number }>('memory-file');
  try {
    return addon.create();
  } catch (error) {
    throw new ZescopeError('environment', `Counters need a file in memory, which was refused (${messageOf(error)}).`, {
      fix: 'If a container or a service filters system calls, allow memfd_create there.',
    });
  }
}

/** Undefined where there can be none. The child then still does all that needs no bulk data. */
export const openMailbox = (): number | undefined => attempt(createMailbox);

/** Throws the cause if `openMailbox` gives none. */
export const requireMailboxes = (): void => closeSync(createMailbox());

export function isEmpty(mailbox: number): boolean {
  return readSync(mailbox, flag, 0, 1, 0) === 0 || flag[0] === EMPTY[0];
}

export function post(mailbox: number, parts: Uint8Array[]): void {
  const bytes = parts.reduce((sum, { length }) => sum + length, FULL.length);
  if (writevSync(mailbox, [FULL, ...parts], 0) < bytes) {
    throw new Error('The mailbox ran out of memory, or into the limit on the size of files.');
  }
}

/** Reads what was posted, part by part, and then frees the mailbox for more. */
export class MailReader {
  #buffer = new Uint8Array(0);

  /** Each buffer that `next` gives starts with the part, and is valid until its next call. */
  collect(mailbox: number, read: (next: (bytes: number) => ArrayBuffer) => void): void {
    let at = FULL.length;
    try {
      read((bytes) => {
        if (this.#buffer.length < bytes) this.#buffer = new Uint8Array(2 ** Math.ceil(Math.log2(bytes)));
        if (readSync(mailbox, this.#buffer, 0, bytes, at) < bytes) throw new Error('A host’s data is cut short.');
        at += bytes;
        return this.#buffer.buffer;
      });
    } finally {
      writeSync(mailbox, EMPTY, 0, 1, 0);
    }
  }
}
