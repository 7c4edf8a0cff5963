import { LRUCache } from 'lru-cache';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { signInLimits } from '../../../shared/base/limits.ts';
import { digest } from '../../team/accounts.ts';

/** Counts different wrong secrets, so that a page that keeps sending one revoked cookie locks nobody out. */
export class SignInLimit {
  readonly #failures = new LRUCache<string, Set<string>>({ max: 10_000, ttl: signInLimits.windowMs });

  check(address: string): void {
    if ((this.#failures.get(address)?.size ?? 0) < signInLimits.failures) return;
    const seconds = Math.ceil(this.#failures.getRemainingTTL(address) / 1000);
    const message = `This address has reached the limit of ${signInLimits.failures} failed sign-ins a minute.`;
    throw new ZescopeError('rate-limited', message, { fix: `Try again in ${seconds} s.` });
  }

  /** Whether that secret is a new one. */
  addFailure(address: string, secret: string): boolean {
    const tried = this.#failures.get(address) ?? new Set();
    if (tried.size === 0) this.#failures.set(address, tried);
    const before = tried.size;
    return tried.add(digest(secret).toString('base64')).size > before;
  }
}
