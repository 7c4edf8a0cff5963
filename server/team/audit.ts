import type { AuditEntry } from '../../shared/api/team.ts';
import { accountLimits } from '../../shared/base/limits.ts';
import type { App } from '../app/app.ts';
import { stateDatabase } from '../app/database.ts';
import { digest } from './accounts.ts';
import { announceTeamChange } from './revision.ts';

const MAX_TEXT_CHARACTERS = 120;
const MAX_LIST_ITEMS = 12;
const MAX_DETAIL_CHARACTERS = 2000;

/** Enough of an input to tell what was asked. Sources are named by their hash.
 * A URL's path and a program's arguments are left out, since they may be secrets. */
export function describeInput(input: unknown): string {
  function shorten(this: Record<string, unknown>, key: string, value: unknown): unknown {
    const original = this[key];
    if (ArrayBuffer.isView(original)) return `${original.byteLength} bytes`;
    if (typeof value === 'bigint') return String(value);
    if (key === 'command' && Array.isArray(value)) return value.slice(0, 1) as unknown;
    if (Array.isArray(value) && value.length > MAX_LIST_ITEMS)
      return [...(value as unknown[]).slice(0, MAX_LIST_ITEMS - 1), `${value.length} in all`];
    if (typeof value !== 'string') return value;
    if (key === 'url' && URL.canParse(value)) return `${new URL(value).origin}/…`;
    return value.length > MAX_TEXT_CHARACTERS ? `sha256:${digest(value).toString('hex').slice(0, 16)}` : value;
  }
  return (JSON.stringify(input, shorten) ?? '').slice(0, MAX_DETAIL_CHARACTERS);
}

/** A full disk must not stop an admin from freeing it, so the entry goes to the log as well and a failure only there. */
export function audit(app: App, entry: Omit<AuditEntry, 'id' | 'at'>): void {
  app.log.info({ audit: entry }, `${entry.action}: ${entry.outcome}`);
  try {
    const db = app.get(stateDatabase);
    db.transaction(() => {
      const { lastInsertRowid } = db
        .prepare('INSERT INTO audit VALUES (NULL, :at, :user, :address, :action, :detail, :outcome)')
        .run({ ...entry, at: new Date().toISOString() });
      db.prepare('DELETE FROM audit WHERE id <= ?').run(Number(lastInsertRowid) - accountLimits.auditEntriesKept);
    })();
    announceTeamChange(app);
  } catch (err) {
    app.log.error({ err }, 'The audit log cannot be written');
  }
}

export function auditEntries(app: App, limit: number, before = Number.MAX_SAFE_INTEGER): AuditEntry[] {
  return app
    .get(stateDatabase)
    .prepare('SELECT * FROM audit WHERE id < ? ORDER BY id DESC LIMIT ?')
    .all(before, limit) as AuditEntry[];
}
