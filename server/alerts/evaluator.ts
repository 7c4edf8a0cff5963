import { randomUUID } from 'node:crypto';
import type { Alert } from '../../shared/alerts/alert.ts';
import type { Rule } from '../../shared/alerts/rule.ts';
import { tableId, type Batch, type Table } from '../../shared/model/series.ts';
import type { Gap, Segment, Sink } from '../../shared/model/sink.ts';
import type { CardTelemetry } from '../../shared/telemetry/state.ts';
import { appliesTo, detectorsFor, type Detector } from './detectors.ts';

/** After an alert, a series raises no other for this long, so that a noisy counter cannot flood anyone. */
const QUIET_NS = 1_000_000_000n;

/** The feed knows devices only by their UUIDs. */
type Raised = Omit<Alert, 'deviceIndex'>;

/** `startNs` is on the feed's clock. */
export type AlertListener<Heard = Alert> = (alert: Heard, startNs: bigint) => void;

type Subject = Pick<Alert, 'device' | 'deviceName' | 'tile' | 'provenance'>;

/** Applies one rule to the feed and to devices' status. */
export class Evaluator implements Partial<Sink> {
  readonly #listener: AlertListener<Raised>;
  readonly #tables = new Map<string, { table: Table; detectors: Detector[] }>();
  /** By series, or by device. */
  readonly #firing = new Map<string, { alert: Raised; startNs: bigint }>();
  readonly #quietUntil = new Map<string, bigint>();
  #wallOffsetNs = 0n;

  constructor(
    readonly rule: Rule,
    listener: AlertListener<Raised>,
  ) {
    this.#listener = listener;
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
    const key = identity.pciAddress.value ?? uuid;
    if (status.state === 'ok') this.#resolve(key, timeNs);
    if (status.state === 'lost' && !this.#firing.has(key)) {
      this.#raise(key, subject, timeNs, {
        state: 'firing',
        message: `device lost (${status.message.replace(/\.$/, '')})`,
      });
    }
  }

  /** Ends what is still firing, as the rule no longer watches it. */
  retire(timeNs: bigint): void {
    for (const key of this.#firing.keys()) this.#resolve(key, timeNs);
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
    }
  }

  #raise(
    key: string,
    subject: Subject,
    startNs: bigint,
    facts: Pick<Alert, 'state' | 'message' | 'series' | 'value'>,
  ): void {
    const { device, deviceName, tile, provenance } = subject;
    const rule = { id: this.rule.id, name: this.rule.name, type: this.rule.condition.type };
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
    if (firing) this.#listener({ ...firing.alert, state: 'resolved', endedAt: this.#date(timeNs) }, firing.startNs);
  }

  #date(timeNs: bigint): string {
    return new Date(Number((timeNs + this.#wallOffsetNs) / 1_000_000n)).toISOString();
  }
}
