import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { parse as parseCookies } from 'cookie';
import { roles, type Role, type User } from '../../shared/api/endpoint.ts';
import { ZescopeError } from '../../shared/errors.ts';
import { OWNER } from '../local-api.ts';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function urlOf(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/** Decides who a request is from. An uploaded kernel is native code, so nothing is open to a stranger. */
export class Access {
  readonly #token: Buffer;
  readonly #names: Set<string>;

  constructor(token: string, hostNames: string[]) {
    this.#token = digest(token);
    this.#names = new Set(['localhost', ...hostNames].map((name) => name.toLowerCase()));
  }

  /** Refuses other sites' pages, and names that only point here through DNS rebinding. */
  checkSource({ headers }: IncomingMessage): void {
    const host = urlOf(`http://${headers.host ?? ''}`);
    const name = host?.hostname.replace(/^\[|\]$/g, '');
    if (!name || !(isIP(name) || this.#names.has(name))) {
      throw new ZescopeError('denied', 'This server does not answer to that host name.', {
        fix: 'Start it with `--allow-host NAME`.',
      });
    }
    if (headers.origin === undefined) return;
    const origin = urlOf(headers.origin);
    if (!origin || origin.host !== urlOf(`${origin.protocol}//${headers.host}`)?.host) {
      throw new ZescopeError('denied', 'Requests from the pages of other sites are refused.');
    }
  }

  userOfToken(token: string | undefined): User | undefined {
    return token !== undefined && timingSafeEqual(digest(token), this.#token) ? OWNER : undefined;
  }

  /** Browsers share cookies between the ports of a host, so each server needs its own name for one. */
  cookieName(request: IncomingMessage): string {
    return `zescope-${request.socket.localPort}`;
  }

  authorize(request: IncomingMessage, needed: Role): User {
    const { authorization, cookie = '' } = request.headers;
    const bearer = /^Bearer +(.+)$/i.exec(authorization ?? '')?.[1];
    const user = this.userOfToken(bearer ?? parseCookies(cookie)[this.cookieName(request)]);
    if (!user) {
      throw new ZescopeError('unauthenticated', 'This needs the server’s token.', {
        fix: 'Open the URL that `zescope serve` printed, or send its token as `Authorization: Bearer`.',
      });
    }
    if (roles.indexOf(user.role) < roles.indexOf(needed))
      throw new ZescopeError('denied', `This needs the ${needed} role.`);
    return user;
  }
}
