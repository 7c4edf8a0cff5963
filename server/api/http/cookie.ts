// The cookie that holds a browser's secret, encrypted so that it is worth nothing without the page's key.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { parse as parseCookies } from 'cookie';
import { COOKIE_KEY } from '../../../shared/api/team.ts';
import { ZescopeError, attempt } from '../../../shared/base/errors.ts';
import { digest } from '../../team/accounts.ts';

const CIPHER = 'aes-256-gcm';
const PREFIX = 'sealed.';
const MIN_KEY_CHARACTERS = 32;

/** Each server on a host needs its own name for one. */
export const cookieName = (request: IncomingMessage): string => `zescope-${request.socket.localPort}`;

const cookieOf = (request: IncomingMessage): string | undefined =>
  parseCookies(request.headers.cookie ?? '')[cookieName(request)];

export function keyOf({ headers, url = '' }: IncomingMessage): Buffer | undefined {
  const key = headers[COOKIE_KEY] ?? new URLSearchParams(url.split('?')[1]).get(COOKIE_KEY);
  return typeof key === 'string' && key.length >= MIN_KEY_CHARACTERS ? digest(key) : undefined;
}

export function requiredKeyOf(request: IncomingMessage): Buffer {
  const key = keyOf(request);
  if (key) return key;
  throw new ZescopeError('input', `Signing in needs ${MIN_KEY_CHARACTERS} random characters in ${COOKIE_KEY}.`, {
    fix: 'Reload the page. A program sends its token as `Authorization: Bearer` instead.',
  });
}

export function seal(secret: string, key: Buffer): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const text = Buffer.concat([cipher.update(secret), cipher.final()]);
  return PREFIX + [nonce, text, cipher.getAuthTag()].map((part) => part.toString('base64url')).join('.');
}

/** Undefined unless the request has both the cookie and its key. */
export function secretInCookie(request: IncomingMessage): string | undefined {
  const [cookie, key] = [cookieOf(request), keyOf(request)];
  if (!key || !cookie?.startsWith(PREFIX)) return undefined;
  const [, nonce, text, tag] = cookie.split('.').map((part) => Buffer.from(part, 'base64url'));
  return attempt(() => {
    const cipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: 16 }).setAuthTag(tag);
    return Buffer.concat([cipher.update(text), cipher.final()]).toString();
  });
}

/** Release 0.1.0 left the bare secret in browsers, for a year. */
export function bareSecretInCookie(request: IncomingMessage): string | undefined {
  const cookie = cookieOf(request);
  return cookie?.startsWith(PREFIX) ? undefined : cookie;
}
