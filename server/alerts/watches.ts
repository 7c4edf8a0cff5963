import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Alert } from '../../shared/alerts/alert.ts';
import type { RuleSpec } from '../../shared/alerts/rule.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { alertLimits } from '../../shared/base/limits.ts';
import type { App, Service } from '../app/app.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { applyRule, completeRule } from './apply.ts';
import { checkSeriesExist } from './series-check.ts';

const MAX_WAIT_MS = 20_000;
const ABANDONED_MS = 60_000;
const MAX_UNREAD = 1000;

interface Watch {
  unread: Alert[];
  skipped: number;
  expiry: NodeJS.Timeout;
  stop: () => Promise<void>;
}

/** Rules that last only as long as their caller keeps reading, and that nobody else hears of. */
class Watches {
  readonly #app: App;
  readonly #watches = new Map<string, Watch>();
  readonly #raised = new EventEmitter();

  constructor(app: App) {
    this.#app = app;
    app.get(telemetry);
  }

  async start(specs: RuleSpec[]): Promise<string> {
    const app = this.#app;
    await app.get(deviceRegistry).find(specs[0].device, 'telemetry');
    const rules = await Promise.all(specs.map((spec) => completeRule(app, spec)));
    await checkSeriesExist(app, rules);
    if (this.#watches.size >= alertLimits.watches)
      throw new ZescopeError('limit', `A server is limited to ${alertLimits.watches} watches.`);

    const id = randomUUID();
    const hear = (alert: Alert): void => {
      if (watch.unread.push(alert) > MAX_UNREAD) {
        watch.unread.shift();
        watch.skipped++;
      }
      this.#raised.emit(id);
    };
    const stops = rules.map((rule) => applyRule(app, rule, hear));
    const sampling = app.get(telemetry).sample();
    const watch: Watch = {
      unread: [],
      skipped: 0,
      expiry: setTimeout(() => void this.end(id), ABANDONED_MS).unref(),
      async stop() {
        for (const stop of stops) stop();
        await sampling.then(
          (stop) => stop(),
          () => {},
        );
      },
    };
    this.#watches.set(id, watch);
    await sampling;
    return id;
  }

  async read(id: string, signal: AbortSignal): Promise<{ alerts: Alert[]; skipped: number }> {
    const watch = this.#watches.get(id);
    if (!watch) throw new ZescopeError('not-found', 'That watch has ended.');
    watch.expiry.refresh();
    if (watch.unread.length === 0) {
      const timer = setTimeout(() => this.#raised.emit(id), MAX_WAIT_MS);
      await once(this.#raised, id, { signal }).finally(() => clearTimeout(timer));
    }
    const { skipped } = watch;
    watch.skipped = 0;
    return { alerts: watch.unread.splice(0), skipped };
  }

  async end(id: string): Promise<void> {
    const watch = this.#watches.get(id);
    this.#watches.delete(id);
    clearTimeout(watch?.expiry);
    await watch?.stop();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#watches.keys()].map((id) => this.end(id)));
  }
}

export const watches: Service<Watches> = (app) => new Watches(app);
