import type { Database, Statement } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { prepareAll } from './statements.ts';

const statements = {
  find: 'SELECT id FROM names WHERE name = ?',
  add: 'INSERT INTO names (name) VALUES (?)',
};

/** A kernel's name can be kilobytes long, so each is stored once. */
export class Names {
  readonly #sql: Record<keyof typeof statements, Statement>;
  readonly #ids = new LRUCache<string, number>({ maxSize: 2 ** 22, sizeCalculation: (_, name) => name.length + 64 });

  constructor(db: Database) {
    this.#sql = prepareAll(db, statements);
    this.#sql.find.pluck();
  }

  idOf(name: string): number {
    let id = this.#ids.get(name);
    if (id === undefined) {
      id = Number(this.#sql.find.get(name) ?? this.#sql.add.run(name).lastInsertRowid);
      // A copy, as an importer's name may be a slice that keeps a large piece of its file alive.
      this.#ids.set(structuredClone(name), id);
    }
    return id;
  }
}
