import { LRUCache } from 'lru-cache';
import { ZescopeError } from '../../shared/errors.ts';
import { digest } from '../team/accounts.ts';

export const signInLimit = { failures: 10, windowMs: 60_000 } as const;

/** Counts different wrong secrets, so that a page that keeps sending one revoked cookie locks nobody out. */
export class SignInLimit {
  readonly #failures = new LRUCache<string, Set<string>>({ max: 10_000, ttl: signInLimit.windowMs });

  check(address: string): void {
    if ((this.#failures.get(address)?.size ?? 0) < signInLimit.failures) return;
    const seconds = Math.ceil(this.#failures.getRemainingTTL(address) / 1000);
    throw new ZescopeError(
      'rate-limited',
      `This address has reached the limit of ${signInLimit.failures} failed sign-ins a minute.`,
      {
        fix: `Try again in ${seconds} s.`,
      },
    );
  }

  /** Whether that secret is a new one. */
  addFailure(address: string, secret: string): boolean {
    const tried = this.#failures.get(address) ?? new Set();
    if (tried.size === 0) this.#failures.set(address, tried);
    const before = tried.size;
    return tried.add(digest(secret).toString('base64')).size > before;
  }
}
