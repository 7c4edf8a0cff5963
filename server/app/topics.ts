import type { Topic } from '../../shared/protocol/topic.ts';
import type { Service } from './app.ts';

/** The latest value of each piece of state that pages follow. A slow page skips to the latest. */
export class Topics {
  readonly #latest = new Map<string, { revision: number; value: unknown }>();
  #revision = 0;

  get revision(): number {
    return this.#revision;
  }

  /** The value is sent as JSON. */
  publish<Value>(topic: Topic<Value>, value: Value): void {
    this.#latest.set(topic.name, { revision: ++this.#revision, value });
  }

  read<Value>(topic: Topic<Value>): Value {
    const entry = this.#latest.get(topic.name);
    return entry ? (entry.value as Value) : topic.initial;
  }

  changedSince(revision: number): { name: string; value: unknown }[] {
    return [...this.#latest]
      .filter(([, entry]) => entry.revision > revision)
      .map(([name, { value }]) => ({ name, value }));
  }
}

export const topics: Service<Topics> = () => new Topics();
