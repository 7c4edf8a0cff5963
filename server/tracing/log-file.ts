// The ring of records that a traced process writes. native/trace-log/log.h defines the format.
import { closeSync, openSync, readSync, statSync, writeSync } from 'node:fs';
import { ZescopeError } from '../../shared/base/errors.ts';
import { traceLimits } from '../../shared/base/limits.ts';

const VERSION = 3;
const HEADER_BYTES = 4096;
const Header = {
  ...{ version: 0, pid: 4, ringBytes: 8, written: 16, read: 24 },
  ...{ submitted: 32, dropped: 40, ended: 48, droppedCalls: 56, pidNamespace: 64 },
};
const SMALLEST_RECORD = 16;
const SMALLEST_SPAN = 48;
/** It holds any one record, and no more spans than a batch does. */
const READ_BYTES = traceLimits.spansPerBatch * SMALLEST_SPAN;

/** One serves all logs, since each read is used up before the next. */
let buffer: Uint32Array | undefined;
let ownNamespace: number | undefined;

/** A process that crashes or leaves by `_exit`, as Python's workers do, cannot say so. Its id may be a container's. */
function isGone(pid: number, pidNamespace: number): boolean {
  if (pidNamespace === 0 || pidNamespace !== (ownNamespace ??= statSync('/proc/self/ns/pid').ino)) return false;
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

export class LogFile {
  pid = 0;
  /** These are as of the last time that all had been read. The dropped ones found the log full. */
  counts = { submitted: 0, dropped: 0, droppedCalls: 0 };
  /** Whether the process has ended, and all has been read. */
  finished = false;
  /** Whether the last read left some for the next. */
  hasMore = false;
  readonly #file: string;
  #position = 0;

  constructor(file: string) {
    this.#file = file;
  }

  /** The next whole records, whose room goes back to the process. The next read of any log overwrites them. */
  read(): Uint32Array | undefined {
    const descriptor = openSync(this.#file, 'r+');
    try {
      return this.#readFrom(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  #readFrom(descriptor: number): Uint32Array | undefined {
    // Each field is read by itself, so that what the process wrote last is read first.
    const field = (offset: number, bytes = 8): number => {
      const value = Buffer.alloc(8);
      readSync(descriptor, value, 0, bytes, offset);
      return Number(value.readBigUInt64LE());
    };
    const version = field(Header.version, 4);
    if (version === 0) return undefined;
    if (version !== VERSION) throw new ZescopeError('environment', 'The tracer is of another version of zescope.');
    this.pid ||= field(Header.pid, 4);
    const ended = field(Header.ended) > 0 || isGone(this.pid, field(Header.pidNamespace));
    const unread = field(Header.written) - this.#position;
    this.hasMore = unread > READ_BYTES;
    if (!this.hasMore) {
      const [submitted, dropped, droppedCalls] = [Header.submitted, Header.dropped, Header.droppedCalls].map((at) =>
        field(at),
      );
      this.counts = { submitted, dropped, droppedCalls };
      this.finished = ended;
    }
    if (unread === 0) return undefined;

    buffer ??= new Uint32Array(READ_BYTES / 4);
    const [ringBytes, bytes] = [field(Header.ringBytes), Math.min(unread, READ_BYTES)];
    const offset = this.#position % ringBytes;
    const beforeWrap = Math.min(bytes, ringBytes - offset);
    readSync(descriptor, buffer, 0, beforeWrap, HEADER_BYTES + offset);
    if (beforeWrap < bytes) readSync(descriptor, buffer, beforeWrap, bytes - beforeWrap, HEADER_BYTES);
    const whole = wholeBytes(buffer, bytes);
    this.#position += whole;
    writeSync(descriptor, new BigUint64Array([BigInt(this.#position)]), 0, 8, Header.read);
    return buffer.subarray(0, whole / 4);
  }
}

function wholeBytes(words: Uint32Array, bytes: number): number {
  let at = 0;
  while (at < bytes) {
    const size = words[at >>> 2];
    if (size < SMALLEST_RECORD || size > READ_BYTES || size % 8 !== 0)
      throw new ZescopeError('environment', 'The program damaged its trace.');
    if (at + size > bytes) break;
    at += size;
  }
  return at;
}
