import type { Database } from 'better-sqlite3';
import type { Alert } from '../../shared/alerts/alert.ts';
import type { Rule } from '../../shared/alerts/rule.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { alertLimits } from '../../shared/base/limits.ts';
import type { Service } from '../app/app.ts';
import { stateDatabase } from '../app/database.ts';

const IS_FIRING = `alert ->> 'state' = 'firing'`;

/** Rules, the alerts they raised and the webhook's address, as they are kept between runs. */
export class AlertStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  rules(): Rule[] {
    return this.#documents<Rule>('SELECT rule FROM rules ORDER BY rowid');
  }

  rule(id: string): Rule {
    const rule = this.rules().find((candidate) => candidate.id === id);
    if (!rule) throw new ZescopeError('not-found', `There is no rule "${id}".`);
    return rule;
  }

  putRule(rule: Rule): void {
    if (this.rules().filter(({ id }) => id !== rule.id).length >= alertLimits.rules) {
      throw new ZescopeError('limit', `A server is limited to ${alertLimits.rules} alert rules.`);
    }
    this.#db
      .prepare('INSERT INTO rules VALUES (?, ?) ON CONFLICT DO UPDATE SET rule = excluded.rule')
      .run(rule.id, JSON.stringify(rule));
  }

  removeRule(id: string): void {
    this.#db.prepare('DELETE FROM rules WHERE id = ?').run(id);
  }

  /** The latest, and older ones that are still firing. */
  alerts(limit: number): Alert[] {
    const latest = 'SELECT rowid FROM alerts ORDER BY rowid DESC LIMIT ?';
    const query = `SELECT alert FROM alerts WHERE rowid IN (${latest}) OR ${IS_FIRING} ORDER BY rowid DESC`;
    return this.#documents<Alert>(query, limit);
  }

  firing(): Alert[] {
    return this.#documents<Alert>(`SELECT alert FROM alerts WHERE ${IS_FIRING}`);
  }

  /** Adds the alert, or changes those fields of it. */
  mergeAlert(change: Partial<Alert> & { id: string }): void {
    this.#db.transaction(() => {
      const [stored] = this.#documents<Alert>('SELECT alert FROM alerts WHERE id = ?', change.id);
      if (!stored && !change.rule) return;
      const upsert = 'INSERT INTO alerts VALUES (?, ?) ON CONFLICT DO UPDATE SET alert = excluded.alert';
      this.#db.prepare(upsert).run(change.id, JSON.stringify({ ...stored, ...change }));
      this.#db
        .prepare(`DELETE FROM alerts WHERE rowid <= (SELECT max(rowid) FROM alerts) - ? AND NOT ${IS_FIRING}`)
        .run(alertLimits.alertsKept);
    })();
  }

  get webhook(): string | null {
    return this.#documents<string | null>(`SELECT value FROM settings WHERE name = 'webhook'`).at(0) ?? null;
  }

  set webhook(url: string | null) {
    this.#db.prepare(`INSERT OR REPLACE INTO settings VALUES ('webhook', ?)`).run(JSON.stringify(url));
  }

  /** The changes of state that the webhook has yet to be told of, oldest first. */
  get unposted(): Alert[] {
    return this.#documents<Alert[]>(`SELECT value FROM settings WHERE name = 'unposted'`).at(0) ?? [];
  }

  set unposted(alerts: Alert[]) {
    this.#db.prepare(`INSERT OR REPLACE INTO settings VALUES ('unposted', ?)`).run(JSON.stringify(alerts));
  }

  #documents<Document>(query: string, ...parameters: unknown[]): Document[] {
    const rows = this.#db
      .prepare(query)
      .pluck()
      .all(...parameters) as string[];
    return rows.map((json) => JSON.parse(json) as Document);
  }
}

export const alertStore: Service<AlertStore> = (app) => new AlertStore(app.get(stateDatabase));
