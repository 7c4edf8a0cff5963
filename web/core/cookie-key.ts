import { COOKIE_KEY } from '../../shared/api/team.ts';

const STORAGE_KEY = 'zescope.cookie-key';

/** Unlike cookies, local storage is kept apart for each port. */
export function cookieKey(): string {
  const stored = localStorage.getItem(STORAGE_KEY);
  if (stored) return stored;
  const made = [...crypto.getRandomValues(new Uint8Array(32))].map((byte) => byte.toString(16).padStart(2, '0'));
  localStorage.setItem(STORAGE_KEY, made.join(''));
  return made.join('');
}

/** For downloads and the WebSocket, which can carry no header. */
export function withCookieKey(url: URL): URL {
  const keyed = new URL(url);
  keyed.searchParams.set(COOKIE_KEY, cookieKey());
  return keyed;
}
