import { EventEmitter } from 'node:events';
import { group as groupBy } from 'd3-array';
import type { User } from '../../shared/protocol/endpoint.ts';
import { presenceTopic } from '../../shared/api/team.ts';
import type { Service } from '../app/app.ts';
import { topics, type Topics } from '../app/topics.ts';

/** Long enough for a reload or a change of network. */
const DEFAULT_GRACE_MS = 15_000;

/** Who has a page open. `left` comes a little after a user's last page has gone, unless one comes back. */
class Presence extends EventEmitter<{ left: [name: string] }> {
  readonly #topics: Topics;
  readonly #graceMs: number;
  readonly #pages = new Set<User>();
  readonly #leaving = new Map<string, NodeJS.Timeout>();

  constructor(topics: Topics, graceMs = DEFAULT_GRACE_MS) {
    super();
    this.#topics = topics;
    this.#graceMs = graceMs;
  }

  /** Returns what to call when the page goes. */
  arrive({ name, role }: User): () => void {
    const page = { name, role };
    clearTimeout(this.#leaving.get(name));
    this.#pages.add(page);
    this.#publish();
    return () => {
      this.#pages.delete(page);
      this.#publish();
      if ([...this.#pages].some((other) => other.name === name)) return;
      this.#leaving.set(name, setTimeout(() => this.emit('left', name), this.#graceMs).unref());
    };
  }

  close(): void {
    this.removeAllListeners();
  }

  #publish(): void {
    const people = [...groupBy(this.#pages, ({ name }) => name).values()];
    this.#topics.publish(
      presenceTopic,
      people.map((pages) => ({ ...pages.at(-1)!, pages: pages.length })),
    );
  }
}

export const presence: Service<Presence> = (app) => new Presence(app.get(topics), app.config.disconnectGraceMs);
