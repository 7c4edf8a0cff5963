import { toPlainJson } from '../../../shared/protocol/json.ts';
import type { ServerMessage } from '../../../shared/protocol/messages.ts';
import { remember } from '../../../shared/base/remember.ts';
import type { Topics } from '../../app/topics.ts';
import { Snapshot } from './snapshot.ts';
import type { TimelineSource } from '../../storage/source.ts';

/** One moment at which viewers are brought up to date. Whatever the first of them needs is kept for the others. */
export class Round {
  readonly #open: (source: string) => TimelineSource | undefined;
  readonly #snapshots = new Map<string, Snapshot | undefined>();
  readonly #texts = new Map<string, string>();
  readonly #endMs: number;
  /** Whether it left work for the next, which should then follow at once. */
  wasCutShort = false;

  constructor(
    open: (source: string) => TimelineSource | undefined,
    readonly topics: Topics,
    budgetMs = Infinity,
  ) {
    this.#open = open;
    this.#endMs = performance.now() + budgetMs;
  }

  /** Asked by a view that has more to do, and that leaves it for the next round if so. */
  isOutOfTime(): boolean {
    return (this.wasCutShort ||= performance.now() > this.#endMs);
  }

  /** Undefined if the source is not ready, in which case a later round has it. */
  snapshot(source: string): Snapshot | undefined {
    return remember(this.#snapshots, source, () => {
      const opened = this.#open(source);
      return opened && new Snapshot(opened);
    });
  }

  topicMessage(name: string, value: unknown): string {
    return this.#text(`topic ${name}`, { type: 'topic', name, value });
  }

  indexMessage(source: string): string {
    return this.#text(`index ${source}`, { type: 'index', source, index: this.snapshot(source)!.index });
  }

  #text(key: string, message: ServerMessage): string {
    return remember(this.#texts, key, () => toPlainJson(message));
  }
}
