import { randomUUID } from 'node:crypto';
import type { Alert } from '../../shared/alerts/alert.ts';
import { formatCondition } from '../../shared/alerts/condition-text.ts';
import type { Rule } from '../../shared/alerts/rule.ts';
import { tableId, type Batch, type Table } from '../../shared/model/series.ts';
import type { Gap, Segment, Sink } from '../../shared/model/sink.ts';
import type { CardTelemetry } from '../../shared/telemetry/state.ts';
import { appliesTo, detectorsFor, type Detector } from './detectors.ts';

/** After an alert, a series raises no other for this long, so that a noisy counter cannot flood anyone. */
const QUIET_NS = 1_000_000_000n;

/** The feed knows devices only by their UUIDs. */
export type Raised = Omit<Alert, 'deviceIndex'> & Partial<Pick<Alert, 'deviceIndex'>>;

/** `startNs` is on the feed's clock. */
export type AlertListener<Heard = Alert> = (alert: Heard, startNs: bigint) => void;

type Subject = Pick<Alert, 'device' | 'deviceName' | 'tile' | 'provenance'>;

/** Applies one rule to the feed and to devices' status. */
export class Evaluator implements Partial<Sink> {
  readonly #listener: AlertListener<Raised>;
  readonly #tables = new Map<string, { table: Table; detectors: Detector[] }>();
  /** By series, or by device. */
  readonly #firing = new Map<string, { alert: Raised; startNs?: bigint }>();
  /** Those taken over whose condition has not been seen to hold since. */
  readonly #unconfirmed = new Set<string>();
  readonly #quietUntil = new Map<string, bigint>();
  #wallOffsetNs = 0n;

  /** `firing` are alerts of this rule that an earlier evaluator raised, which this one is to end. */
  constructor(
    readonly rule: Rule,
    listener: AlertListener<Raised>,
    firing: Raised[] = [],
  ) {
    this.#listener = listener;
    for (const alert of firing) {
      this.#firing.set(alert.series ?? alert.device, { alert });
      this.#unconfirmed.add(alert.series ?? alert.device);
    }
  }

  get firing(): Raised[] {
    return [...this.#firing.values()].map(({ alert }) => alert);
  }

  segment({ clockNs, wallNs }: Segment): void {
    this.#wallOffsetNs = (wallNs ?? clockNs) - clockNs;
  }

  declare(table: Table): void {
    const earlier = this.#tables.get(tableId(table))?.detectors ?? [];
    const detectors = detectorsFor(this.rule, table).map((detector) => ({
      ...detector,
      tracker: earlier.find(({ series }) => series === detector.series)?.tracker ?? detector.tracker,
    }));
    for (const { series, tracker } of detectors) if (this.#firing.has(series)) tracker.resume?.();
    this.#tables.set(tableId(table), { table, detectors });
  }

  append(batch: Batch): void {
    const entry = this.#tables.get(batch.table);
    for (const detector of entry?.detectors ?? []) this.#scan(entry!.table, detector, batch);
  }

  gap({ device, tile, group, kind }: Gap): void {
    for (const { table, detectors } of this.#tables.values()) {
      const affected = Object.entries({ device, tile, group, kind }).every(
        ([field, value]) => value === null || value === table[field as keyof Table],
      );
      if (affected) for (const { tracker } of detectors) tracker.interrupt();
    }
  }

  status({ uuid, name, provenance, status, identity }: CardTelemetry, timeNs: bigint): void {
    const subject = { device: uuid, deviceName: name, tile: null, provenance };
    if (this.rule.condition.type !== 'device-lost' || !appliesTo({ ...this.rule, tile: undefined }, subject)) return;
    // A card that was wedged from the start may turn out to have another UUID.
    const key = this.#firing.has(uuid) ? uuid : (identity.pciAddress.value ?? uuid);
    if (status.state === 'lost') this.#unconfirmed.delete(key);
    if (status.state === 'ok') this.#resolve(key, timeNs);
    if (status.state === 'lost' && !this.#firing.has(key)) {
      this.#raise(key, subject, timeNs, {
        state: 'firing',
        message: `device lost (${status.message.replace(/\.$/, '')})`,
      });
    }
  }

  #scan(table: Table, { series, tracker, read, describe }: Detector, batch: Batch): void {
    let row = 0;
    const timeNs = (): bigint => batch.baseNs + BigInt(Math.round(batch.endNs[row]));
    const quietOffset = (): number => {
      const untilNs = this.#quietUntil.get(series);
      return untilNs === undefined ? -Infinity : Number(untilNs - batch.baseNs);
    };
    for (let quietNs = quietOffset(); row < batch.endNs.length; row++) {
      if (batch.endNs[row] < quietNs && !this.#firing.has(series)) continue;
      const value = read(batch, row);
      if (Number.isNaN(value)) tracker.interrupt();
      const transition = Number.isNaN(value) ? undefined : tracker.observe(value, timeNs);
      if (transition?.state === 'resolved') this.#resolve(series, timeNs());
      else if (transition) {
        const { state, sinceNs, from } = transition;
        this.#raise(series, table, sinceNs, { state, series, value, message: describe(value, from) });
        this.#quietUntil.set(series, timeNs() + QUIET_NS);
        quietNs = quietOffset();
      }
      if (this.#unconfirmed.size > 0 && !Number.isNaN(value)) this.#unconfirmed.delete(series);
    }
  }

  #raise(
    key: string,
    subject: Subject,
    startNs: bigint,
    facts: Pick<Alert, 'state' | 'message' | 'series' | 'value'>,
  ): void {
    const { device, deviceName, tile, provenance } = subject;
    const { id, name, condition } = this.rule;
    const rule = { id, name, type: condition.type, condition: formatCondition(condition) };
    const alert = {
      id: randomUUID(),
      rule,
      device,
      deviceName,
      tile,
      provenance,
      ...facts,
      startedAt: this.#date(startNs),
    };
    if (alert.state === 'firing') this.#firing.set(key, { alert, startNs });
    this.#listener(alert, startNs);
  }

  #resolve(key: string, timeNs: bigint): void {
    const firing = this.#firing.get(key);
    this.#firing.delete(key);
    if (!firing) return;
    const { alert, startNs = BigInt(Date.parse(alert.startedAt)) * 1_000_000n - this.#wallOffsetNs } = firing;
    const unseen = this.#unconfirmed.delete(key) && ({ endedUnseen: true } as const);
    this.#listener({ ...alert, state: 'resolved', endedAt: this.#date(timeNs), ...unseen }, startNs);
  }

  #date(timeNs: bigint): string {
    return new Date(Number((timeNs + this.#wallOffsetNs) / 1_000_000n)).toISOString();
  }
}
