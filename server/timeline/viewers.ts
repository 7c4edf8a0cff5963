import type { App, Service } from '../app.ts';
import { topics } from '../topics.ts';
import { feed } from './feed.ts';
import { beginRound } from './round.ts';
import { timelineSource } from './sources.ts';
import type { Viewer } from './viewer.ts';

const ROUND_INTERVAL_MS = 40;

/** Updates all viewers together, so that they share each round's encodings. It costs nothing while there are none. */
export class Viewers {
  readonly #app: App;
  readonly #viewers = new Set<Viewer>();
  #timer?: NodeJS.Timeout;

  constructor(app: App) {
    this.#app = app;
  }

  /** Returns the way to leave. */
  join(viewer: Viewer): () => void {
    const unwatch = this.#app.get(feed).watch();
    this.#viewers.add(viewer);
    this.#timer ??= setInterval(() => this.update(this.#viewers), ROUND_INTERVAL_MS);
    return () => {
      unwatch();
      this.#viewers.delete(viewer);
      if (this.#viewers.size === 0) this.close();
    };
  }

  update(viewers: Iterable<Viewer>): void {
    const round = beginRound((source) => timelineSource(this.#app, source));
    for (const viewer of viewers) viewer.update(round, this.#app.get(topics));
  }

  close(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}

export const viewers: Service<Viewers> = (app) => new Viewers(app);
