import type { Batch } from '../../../shared/model/series.ts';
import type { App, Service } from '../../app/app.ts';
import { topics } from '../../app/topics.ts';
import { feed } from '../../live/feed.ts';
import { Round } from './round.ts';
import { readySource } from './sources.ts';
import type { Viewer } from './viewer.ts';

/**
 * Counters set off a round as they come, so that they do not wait for a timer: every second batch of a fast stream,
 * which has one every 20 ms. The timer serves everything else, and waits longer while another batch is expected.
 */
const ROUND_INTERVAL_MS = { least: 30, timed: 50, afterCounters: 70 };
/** A view that is new can take much longer than this to read, and then comes over several rounds. */
const ROUND_BUDGET_MS = 20;

/** Updates all viewers together, so that they share each round's work. It costs nothing while there are none. */
class Viewers {
  readonly #app: App;
  readonly #viewers = new Set<Viewer>();
  #stopRounds?: () => void;

  constructor(app: App) {
    this.#app = app;
  }

  /** Returns the way to leave. */
  join(viewer: Viewer): () => void {
    const unwatch = this.#app.get(feed).watch();
    this.#viewers.add(viewer);
    this.#stopRounds ??= this.#startRounds();
    return () => {
      unwatch();
      this.#viewers.delete(viewer);
      if (this.#viewers.size === 0) this.close();
    };
  }

  /** Updates one viewer that has asked for something, without waiting for the others' round. */
  answer(viewer: Viewer): void {
    viewer.update(this.#round());
  }

  close(): void {
    this.#stopRounds?.();
    this.#stopRounds = undefined;
  }

  #round(): Round {
    return new Round((source) => readySource(this.#app, source), this.#app.get(topics), ROUND_BUDGET_MS);
  }

  #startRounds(): () => void {
    const live = this.#app.get(feed);
    // The timer's rounds do not count, or a batch that was late would have to wait longer still.
    let setOffMs = -Infinity;
    let pending: NodeJS.Immediate | undefined;

    const updateAll = (): void => {
      clearImmediate(pending);
      pending = undefined;
      clearTimeout(timer);
      const { timed, afterCounters } = ROUND_INTERVAL_MS;
      timer = setTimeout(updateAll, Math.max(timed, setOffMs + afterCounters - performance.now()));
      const round = this.#round();
      for (const viewer of this.#viewers) viewer.update(round);
      if (round.wasCutShort) pending = setImmediate(updateAll);
    };
    const append = ({ table }: Batch): void => {
      if (performance.now() - setOffMs < ROUND_INTERVAL_MS.least || live.table(table)?.kind !== 'counters') return;
      setOffMs = performance.now();
      // Later in this turn of the event loop, when the other tiles' batches are in too.
      pending ??= setImmediate(updateAll);
    };

    let timer = setTimeout(updateAll, ROUND_INTERVAL_MS.timed);
    const unsubscribe = live.subscribe({ append });
    return () => {
      unsubscribe();
      clearImmediate(pending);
      clearTimeout(timer);
    };
  }
}

export const viewers: Service<Viewers> = (app) => new Viewers(app);
