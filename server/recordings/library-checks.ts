import { LRUCache } from 'lru-cache';
import { ZescopeError } from '../../shared/base/errors.ts';
import { stampOf } from './file-stamp.ts';

/** A disk can damage a file and leave its stamp as it was, so one that has lain unused for this long is checked again. */
const TRUST_MS = 3_600_000;
const FILES = 10_000;

interface Check {
  stamp: string;
  done: Promise<void>;
  outcome?: 'sound' | Error;
}

/** Has each file checked as a whole before any figure comes from it, and remembers the outcome. */
export class LibraryChecks {
  readonly #verify: (file: string) => Promise<void>;
  readonly #checks = new LRUCache<string, Check>({ max: FILES, ttl: TRUST_MS, updateAgeOnGet: true });

  constructor(verify: (file: string) => Promise<void>) {
    this.#verify = verify;
  }

  async require(file: string): Promise<void> {
    await this.#checkOf(file).done;
    // It may have changed meanwhile.
    if (!this.isSound(file)) await this.require(file);
  }

  /** False while it is being checked. Throws if that failed. */
  isSound(file: string): boolean {
    const { outcome } = this.#checkOf(file);
    if (!(outcome instanceof Error)) return outcome === 'sound';
    // A lack of memory, say, is no fault of the file's.
    if (!(outcome instanceof ZescopeError && outcome.kind === 'input')) this.#checks.delete(file);
    throw outcome;
  }

  /** For a file that this process has just written. */
  trust(file: string): void {
    this.#checks.set(file, { stamp: stampOf(file), done: Promise.resolve(), outcome: 'sound' });
  }

  #checkOf(file: string): Check {
    const stamp = stampOf(file);
    const known = this.#checks.get(file);
    if (known?.stamp === stamp) return known;
    const done = this.#verify(file).then(
      () => void (check.outcome = 'sound'),
      (error: Error) => void (check.outcome = error),
    );
    const check: Check = { stamp, done };
    this.#checks.set(file, check);
    return check;
  }
}
