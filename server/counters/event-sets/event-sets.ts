import type { User } from '../../../shared/protocol/endpoint.ts';
import type { EventSetInfo } from '../../../shared/api/event-sets.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { eventSetLimits } from '../../../shared/base/limits.ts';
import type { App, Service } from '../../app/app.ts';
import { checkOwner } from '../../app/users.ts';
import { Mutex } from '../../system/mutex.ts';
import { catalogues } from '../catalogues.ts';
import { EventSet, type EventSetOptions } from './event-set.ts';

interface Entry {
  set: EventSet;
  mutex: Mutex;
  idle: NodeJS.Timeout;
}

/** The event sets of all programs. One whose program has gone does not keep the counters for ever. */
class EventSets {
  readonly #app: App;
  readonly #entries = new Map<string, Entry>();

  constructor(app: App) {
    this.#app = app;
  }

  list(): EventSetInfo[] {
    return [...this.#entries.values()].map(({ set }) => set.info());
  }

  async create(options: EventSetOptions, events: string[]): Promise<EventSetInfo> {
    await this.#app.get(catalogues).devices(options.device);
    const set = new EventSet(this.#app, options);
    if (events.length > 0) await set.add(events);
    if (this.#entries.size >= eventSetLimits.sets) {
      throw new ZescopeError('limit', `A server is limited to ${eventSetLimits.sets} event sets.`, {
        fix: 'Destroy the sets that are no longer needed.',
      });
    }
    const idle = setTimeout(() => void this.#expire(entry), options.idleSeconds * 1000).unref();
    const entry: Entry = { set, mutex: new Mutex(), idle };
    this.#entries.set(set.id, entry);
    return set.info();
  }

  use<Result>(id: string, user: User, call: (set: EventSet) => Promise<Result>): Promise<Result> {
    const entry = this.#entries.get(id);
    if (!entry)
      throw new ZescopeError('not-found', 'There is no such event set. It was destroyed, or left idle too long.');
    checkOwner(entry.set.info().owner, user, 'use this event set');
    return this.#inTurn(entry, call);
  }

  destroy(id: string, user: User): Promise<void> {
    const destroyed = this.use(id, user, async (set) => {
      if (set.info().state === 'running') await set.stop();
    });
    this.#forget(id);
    return destroyed;
  }

  close(): void {
    for (const id of this.#entries.keys()) this.#forget(id);
  }

  #inTurn<Result>(entry: Entry, call: (set: EventSet) => Promise<Result>): Promise<Result> {
    entry.idle.refresh();
    return entry.mutex.run(() => call(entry.set));
  }

  #expire(entry: Entry): Promise<void> {
    return this.#inTurn(entry, async (set) => {
      const { state, idleSeconds } = set.info();
      if (state === 'running') await set.stop(`It got no call for ${idleSeconds} s.`);
      else this.#forget(set.id);
    });
  }

  #forget(id: string): void {
    clearTimeout(this.#entries.get(id)?.idle);
    this.#entries.delete(id);
  }
}

export const eventSets: Service<EventSets> = (app) => new EventSets(app);
