import type { Database, Statement } from 'better-sqlite3';

export function prepareAll<Name extends string>(db: Database, sources: Record<Name, string>): Record<Name, Statement> {
  const prepared = Object.entries<string>(sources).map(([name, sql]) => [name, db.prepare(sql)]);
  return Object.fromEntries(prepared) as Record<Name, Statement>;
}
