import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Role, User } from '../../../shared/protocol/endpoint.ts';
import { userName } from '../../../shared/api/team.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import { OWNER } from '../../app/users.ts';
import { accounts, digest, type Accounts } from '../../team/accounts.ts';
import { audit } from '../../team/audit.ts';
import { secretInCookie } from './cookie.ts';
import type { Origins } from './origin.ts';
import { SignInLimit } from './sign-in-limit.ts';

export interface AccessOptions {
  ownerTokens: string[];
  /** The header in which a trusted proxy names the user, and the role of one whom it names for the first time. */
  proxyUserHeader?: string;
  proxyRole?: Role;
}

/** Decides who a request is from. An uploaded kernel is native code, so nothing is open to a stranger. */
export class Access {
  readonly #app: App;
  readonly #accounts: Accounts;
  readonly #ownerHashes: Buffer[];
  readonly #options: AccessOptions;
  readonly #limit = new SignInLimit();

  constructor(
    app: App,
    readonly origins: Origins,
    options: AccessOptions,
  ) {
    this.#app = app;
    this.#accounts = app.get(accounts);
    this.#ownerHashes = options.ownerTokens.map(digest);
    this.#options = options;
  }

  authenticate(request: IncomingMessage): User {
    const secret = this.#secretOf(request);
    if (secret !== undefined) this.#limit.check(this.origins.addressOf(request));
    return this.#userOf(secret) ?? this.#admitFromProxy(request) ?? this.#refuse(request, secret);
  }

  /** Who the credentials of a connection stand for now, if anyone. */
  recheck(request: IncomingMessage): User | undefined {
    const name = this.#nameFromProxy(request);
    return this.#userOf(this.#secretOf(request)) ?? (name ? this.#accounts.find(name) : undefined);
  }

  /** Gives the secret for the cookie: a token itself, or the session that an invitation is exchanged for. */
  signIn(request: IncomingMessage, secret: string): string {
    const address = this.origins.addressOf(request);
    this.#limit.check(address);
    const credential = this.#accounts.credentialOf(secret);
    const label = (request.headers['user-agent'] ?? '').slice(0, 200);
    const kept = credential?.kind === 'invitation' ? this.#accounts.redeem(credential, label).secret : secret;
    const user = this.#userOf(kept) ?? this.#refuse(request, secret);
    audit(this.#app, {
      user: user.name,
      address,
      action: 'sign in',
      detail: credential?.kind ?? 'token',
      outcome: 'ok',
    });
    return kept;
  }

  invitee(request: IncomingMessage, secret: string): User {
    this.#limit.check(this.origins.addressOf(request));
    const credential = this.#accounts.credentialOf(secret);
    const user = credential?.kind === 'invitation' ? this.#accounts.find(credential.user) : undefined;
    return user ?? this.#refuse(request, secret);
  }

  signOut(request: IncomingMessage): void {
    const credential = this.#accounts.credentialOf(this.#secretOf(request) ?? '');
    if (credential?.kind === 'session') this.#accounts.revoke(credential.id);
  }

  #secretOf(request: IncomingMessage): string | undefined {
    return /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? secretInCookie(request);
  }

  #userOf(secret: string | undefined): User | undefined {
    if (secret === undefined) return undefined;
    if (this.#ownerHashes.some((hash) => timingSafeEqual(digest(secret), hash))) return OWNER;
    const credential = this.#accounts.credentialOf(secret);
    return credential && credential.kind !== 'invitation' ? this.#accounts.find(credential.user) : undefined;
  }

  #nameFromProxy(request: IncomingMessage): string | undefined {
    const header = this.#options.proxyUserHeader;
    if (!header || !this.origins.isFromProxy(request)) return undefined;
    const value = request.headers[header.toLowerCase()];
    // Node reads headers as Latin-1, and proxies write UTF-8.
    return typeof value === 'string' ? Buffer.from(value, 'latin1').toString() : undefined;
  }

  /** A name that the proxy sends for the first time becomes a user. */
  #admitFromProxy(request: IncomingMessage): User | undefined {
    const name = this.#nameFromProxy(request);
    if (!name) return undefined;
    const { proxyUserHeader: header, proxyRole: role = 'viewer' } = this.#options;
    if (!userName.safeParse(name).success)
      throw new ZescopeError('denied', `The proxy’s ${header} is not a usable name.`);
    if (!this.#accounts.find(name)) this.#accounts.add(name, role);
    return this.#accounts.find(name);
  }

  #refuse(request: IncomingMessage, secret: string | undefined): never {
    const address = this.origins.addressOf(request);
    if (secret !== undefined && this.#limit.addFailure(address, secret)) {
      audit(this.#app, { user: '', address, action: 'sign in', detail: '', outcome: 'refused' });
    }
    const message =
      secret === undefined ? 'This needs a token.' : 'That token or invitation is wrong, used up, expired or revoked.';
    throw new ZescopeError('unauthenticated', message, {
      fix: 'Open the URL that `zescope serve` printed or an invitation, or send a token as `Authorization: Bearer`.',
    });
  }
}
