import { describeAlert, type Alert } from '../../shared/alerts/alert.ts';
import type { Rule } from '../../shared/alerts/rule.ts';
import { alertsTopic, rulesTopic, type WebhookSetting } from '../../shared/api/alerts.ts';
import { messageOf } from '../../shared/base/errors.ts';
import type { App, Service } from '../app/app.ts';
import { nowNs } from '../system/clock.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { recorder } from '../recordings/recorder/recorder.ts';
import { feed } from '../live/feed.ts';
import { liveTimeline } from '../live/live.ts';
import { topics } from '../app/topics.ts';
import { applyRule, covers, passOn } from './apply.ts';
import type { Raised } from './evaluator.ts';
import { saveAround } from './save-around.ts';
import { alertStore, type AlertStore } from './store.ts';
import { WebhookQueue } from './webhook.ts';

const ALERTS_SHOWN = 100;
/** A rule saves no more often than this for a GPU, so that a fault that keeps recurring cannot fill the disk in a night. */
const SAVE_INTERVAL_MS = 60_000;

export function webhookSetting(app: App): WebhookSetting {
  const { webhook } = app.config;
  return { url: webhook ?? app.get(alertStore).webhook, fixed: webhook !== undefined };
}

/** Applies the stored rules, and tells the page, the log, the timeline and the webhook what they find. */
class Alerts {
  readonly #app: App;
  readonly #store: AlertStore;
  readonly #webhook = new WebhookQueue();
  readonly #applied = new Map<string, { json: string; stop: () => Raised[] }>();
  readonly #nextSaveMs = new Map<string, number>();
  readonly #savings = new Set<Promise<void>>();
  readonly #unposted: Set<Alert>;
  #closed = false;

  constructor(app: App) {
    this.#app = app;
    this.#store = app.get(alertStore);
    // Made first, so that they are still open while this closes.
    app.get(liveTimeline);
    app.get(recorder);
    this.#publishAlerts();
    this.#unposted = new Set(this.#store.unposted);
    for (const alert of [...this.#unposted]) this.#post(alert);
    this.reload(this.#store.firing());
    this.#followAliases().catch((err: unknown) => app.log.error({ err }, 'Rules could not be matched to devices'));
  }

  /**
   * Takes up changes to the stored rules. Rules that are unchanged keep their state. An alert goes on firing if its rule
   * still covers it, and is otherwise cancelled.
   */
  reload(leftFiring: Raised[] = []): void {
    const rules = this.#store.rules();
    const current = new Set(rules.map((rule) => JSON.stringify(rule)));
    const firing = [...leftFiring];
    for (const [id, { json, stop }] of this.#applied) {
      if (current.has(json)) continue;
      this.#applied.delete(id);
      firing.push(...stop());
    }
    for (const alert of firing) if (!rules.some((rule) => covers(rule, alert))) this.#cancel(alert);
    for (const rule of rules.filter(({ id }) => !this.#applied.has(id))) {
      const own = firing.filter((alert) => covers(rule, alert));
      const stop = applyRule(this.#app, rule, (alert, startNs) => this.#announce(alert, startNs, rule), own);
      this.#applied.set(rule.id, { json: JSON.stringify(rule), stop });
    }
    this.#app.get(topics).publish(rulesTopic, rules);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { stop } of this.#applied.values()) stop();
    await Promise.all([...this.#savings, this.#webhook.close()]);
  }

  /** A stored rule may name its device by an id that is now an alias, or by a tile that it was wrongly thought to have. */
  async #followAliases(): Promise<void> {
    if (this.#store.rules().every(({ device }) => device === undefined)) return;
    const { devices } = await this.#app.get(deviceRegistry).list();
    if (this.#closed) return;
    for (const rule of this.#store.rules()) {
      const device = devices.find(({ aliases }) => rule.device && aliases?.includes(rule.device));
      if (device) this.#store.putRule({ ...rule, device: device.uuid, tile: device.tiles > 1 ? rule.tile : undefined });
    }
    this.reload();
  }

  #cancel(alert: Raised): void {
    const cancelled = { ...alert, state: 'cancelled', endedAt: new Date().toISOString() } as const;
    const startNs = nowNs() - BigInt(Date.now() - Date.parse(alert.startedAt)) * 1_000_000n;
    passOn(this.#app, (...heard) => this.#announce(...heard))(cancelled, startNs);
  }

  #announce(alert: Alert, startNs: bigint, rule?: Rule): void {
    if (this.#closed) return;
    const { id, device, tile, provenance, message, state, endedAt } = alert;
    this.#app.log[endedAt ? 'info' : 'warn']({ rule: alert.rule.name, device, tile, state }, describeAlert(alert));
    // First, since an alert that is stored is never announced again.
    this.#post(alert);
    this.#record(alert);
    const lastedNs = endedAt ? (Date.parse(endedAt) - Date.parse(alert.startedAt)) * 1e6 : 0;
    const span = { id, device, tile, provenance, startNs, endNs: startNs + BigInt(lastedNs), details: { message } };
    this.#app.get(feed).sink.span({ ...span, kind: 'alert', name: alert.rule.name });

    if (rule && !endedAt) this.#save(rule, alert, startNs);
  }

  /** It stays in the store until it is delivered or given up, so that the next server sends what this one could not. */
  #post(alert: Alert): void {
    const { url } = webhookSetting(this.#app);
    const forget = (): void => {
      if (this.#unposted.delete(alert)) this.#storeUnposted();
    };
    if (!url) return forget();
    this.#unposted.add(alert);
    this.#storeUnposted();
    this.#webhook.post(url, alert).then(forget, (error: unknown) => {
      if (this.#closed) return;
      this.#noteProblem(alert.id, error);
      forget();
    });
  }

  #storeUnposted(): void {
    try {
      this.#store.unposted = [...this.#unposted];
    } catch (err) {
      this.#app.log.error({ err }, 'The posts that wait for the webhook could not be stored');
    }
  }

  #save({ id: rule, save }: Rule, alert: Alert, startNs: bigint): void {
    const key = `${rule} ${alert.device}`;
    if (!save || performance.now() < (this.#nextSaveMs.get(key) ?? 0)) return;
    this.#nextSaveMs.set(key, performance.now() + SAVE_INTERVAL_MS);
    const saving = saveAround(this.#app, alert, startNs, save)
      .then((recording) => this.#record({ id: alert.id, recording }))
      .catch((error: unknown) => this.#noteProblem(alert.id, error))
      .finally(() => this.#savings.delete(saving));
    this.#savings.add(saving);
  }

  #noteProblem(id: string, error: unknown): void {
    this.#app.log.warn({ alert: id }, messageOf(error));
    this.#record({ id, problem: messageOf(error) });
  }

  #record(change: Partial<Alert> & { id: string }): void {
    try {
      this.#store.mergeAlert(change);
      this.#publishAlerts();
    } catch (err) {
      this.#app.log.error({ err }, 'An alert could not be stored');
    }
  }

  #publishAlerts(): void {
    this.#app.get(topics).publish(alertsTopic, this.#store.alerts(ALERTS_SHOWN));
  }
}

export const alerts: Service<Alerts> = (app) => new Alerts(app);
