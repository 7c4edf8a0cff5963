import { hash, randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Database } from 'better-sqlite3';
import type { Role, User } from '../../shared/protocol/endpoint.ts';
import type { Account, Credential, Issued } from '../../shared/api/team.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { accountLimits } from '../../shared/base/limits.ts';
import type { Service } from '../app/app.ts';
import { OWNER, SERVER_NAME } from '../app/users.ts';
import { stateDatabase } from '../app/database.ts';
import { withReserve } from '../app/disk-reserve.ts';
import { announceTeamChange } from './revision.ts';

const RESERVED_NAMES = [OWNER.name, SERVER_NAME];
const CREDENTIAL_FIELDS = 'id, user, kind, label, created_at AS createdAt, expires_at AS expiresAt';
const UNEXPIRED = `(expires_at IS NULL OR expires_at > strftime('%Y-%m-%dT%H:%M:%fZ'))`;

/** SQLite ignores case only in ASCII. */
const folded = (name: string): string => name.normalize('NFKC').toLowerCase();

/** Secrets are 256 random bits, so a fast hash is as good as a slow one. */
export const digest = (secret: string): Buffer => hash('sha256', secret, 'buffer');

/** Users and their credentials. With each `change`, someone may have lost a right. */
export class Accounts extends EventEmitter<{ change: [] }> {
  readonly #db: Database;
  readonly #dataDir: string;

  constructor(db: Database, dataDir: string) {
    super();
    this.#db = db;
    this.#dataDir = dataDir;
  }

  names(): string[] {
    return this.#db.prepare('SELECT name FROM users ORDER BY name').pluck().all() as string[];
  }

  find(name: string): User | undefined {
    return this.#db.prepare('SELECT name, role FROM users WHERE name = ?').get(name) as User | undefined;
  }

  account(name: string): Account {
    if (folded(name) === OWNER.name) {
      throw new ZescopeError('input', 'The owner has no account: only the token that `zescope serve` prints.', {
        fix: 'For another admin, use `zescope users add NAME --role admin`.',
      });
    }
    const user = this.#db.prepare('SELECT name, role, created_at AS createdAt FROM users WHERE name = ?').get(name) as
      Account | undefined;
    if (!user)
      throw new ZescopeError('not-found', `There is no user "${name}".`, { fix: 'Add one with `zescope users add`.' });
    const query = `SELECT ${CREDENTIAL_FIELDS} FROM credentials WHERE user = ? AND ${UNEXPIRED} ORDER BY rowid`;
    return { ...user, credentials: this.#db.prepare(query).all(name) as Credential[] };
  }

  add(name: string, role: Role): Account {
    const names = this.names();
    const alike = names.find((other) => folded(other) === folded(name));
    if (RESERVED_NAMES.includes(folded(name))) throw new ZescopeError('input', `The name "${name}" is reserved.`);
    if (alike) throw new ZescopeError('input', `There is a user "${alike}" already.`);
    if (names.length >= accountLimits.users)
      throw new ZescopeError('limit', `A server is limited to ${accountLimits.users} users.`);
    this.#db.prepare('INSERT INTO users VALUES (?, ?, ?)').run(name, role, new Date().toISOString());
    this.emit('change');
    return this.account(name);
  }

  setRole(name: string, role: Role): Account {
    this.#changeRights(() => this.#db.prepare('UPDATE users SET role = ? WHERE name = ?').run(role, name));
    return this.account(name);
  }

  remove(name: string): Account {
    const account = this.account(name);
    this.#changeRights(() => {
      this.#db.prepare('DELETE FROM credentials WHERE user = ?').run(name);
      this.#db.prepare('DELETE FROM users WHERE name = ?').run(name);
    });
    return account;
  }

  issue(name: string, kind: Credential['kind'], label: string, lifetimeDays?: number): Issued {
    const { name: user, credentials } = this.account(name);
    if (credentials.length >= accountLimits.credentialsPerUser) {
      throw new ZescopeError('limit', `A user is limited to ${accountLimits.credentialsPerUser} credentials.`, {
        fix: 'Revoke one.',
      });
    }
    const secret = `zes_${randomBytes(32).toString('base64url')}`;
    const expiresAt =
      lifetimeDays === undefined ? null : new Date(Date.now() + lifetimeDays * 86_400_000).toISOString();
    const credential = {
      id: randomBytes(6).toString('hex'),
      user,
      kind,
      label,
      createdAt: new Date().toISOString(),
      expiresAt,
    };
    this.#db.exec(`DELETE FROM credentials WHERE NOT ${UNEXPIRED}`);
    this.#db
      .prepare('INSERT INTO credentials VALUES (:id, :user, :kind, :label, :hash, :createdAt, :expiresAt)')
      .run({ ...credential, hash: digest(secret) });
    this.emit('change');
    return { ...credential, secret };
  }

  credential(id: string): Credential | undefined {
    return this.#db.prepare(`SELECT ${CREDENTIAL_FIELDS} FROM credentials WHERE id = ?`).get(id) as
      Credential | undefined;
  }

  credentialOf(secret: string): Credential | undefined {
    const query = `SELECT ${CREDENTIAL_FIELDS} FROM credentials WHERE hash = ? AND ${UNEXPIRED}`;
    return this.#db.prepare(query).get(digest(secret)) as Credential | undefined;
  }

  revoke(id: string): void {
    this.#changeRights(() => this.#db.prepare('DELETE FROM credentials WHERE id = ?').run(id));
  }

  /** Uses up an invitation, giving a session in its place. */
  redeem({ id, user }: Credential, label: string): Issued {
    return this.#db.transaction(() => {
      this.revoke(id);
      return this.issue(user, 'session', label, accountLimits.sessionDays);
    })();
  }

  #changeRights(write: () => unknown): void {
    withReserve(this.#dataDir, this.#db.transaction(write));
    this.emit('change');
  }
}

export const accounts: Service<Accounts> = (app) =>
  new Accounts(app.get(stateDatabase), app.config.dataDir).on('change', () => announceTeamChange(app));
