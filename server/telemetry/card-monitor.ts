import type { Logger } from 'pino';
import type { Missing, Provenance } from '../../shared/model/reading.ts';
import type { GapReason, Sink } from '../../shared/model/sink.ts';
import type { CardTelemetry, DeviceStatus } from '../../shared/telemetry/state.ts';
import { nowNs } from '../system/clock.ts';
import { isSimulated } from '../devices/simulator/label.ts';
import { clockNs } from './batches.ts';
import { CardRecord } from './card-record.ts';
import { describeCard, sensorsOf } from './card-state.ts';
import { ChangeLog } from './change-log.ts';
import { channelsOf, type Channel } from './channel.ts';
import type { Interference } from './interference.ts';
import type { Opened } from './backend.ts';
import type { Drained, Poll, RawCard, Why } from './raw.ts';
import { explainMissing, meansLost } from './reasons.ts';

export interface MonitorContext {
  sink: Sink;
  log: Logger;
  onStatus: (card: CardMonitor) => void;
  /** A driver lists a card that it did not at first. */
  onFound: () => void;
}

const WORKING: DeviceStatus = { state: 'ok', message: 'It is being sampled.' };
export const PAUSED: DeviceStatus = { state: 'paused', message: 'It is sampled only while someone is watching.' };

const gapReasons = { lost: 'device-lost', restarting: 'restart', paused: 'not-sampled' } satisfies Record<
  string,
  GapReason
>;
/** A long outage is marked in pieces, so that it shows while it lasts. */
const GAP_PIECE_NS = 10_000_000_000n;

/** Follows one card through its hosts' lives: its latest readings, whether it works, and the gaps when it did not. */
export class CardMonitor {
  readonly #context: MonitorContext;
  readonly #provenance: Provenance;
  readonly #record: CardRecord;
  readonly #problemLog: ChangeLog;
  #raw!: RawCard;
  #interface!: Opened['interface'];
  #description!: ReturnType<typeof describeCard>;
  #channels: Channel[] = [];
  #polled = false;
  #status = PAUSED;
  /** How far the timeline is covered, by rows or by gaps. */
  #coveredNs?: bigint;

  constructor(context: MonitorContext, opened: Opened, card: RawCard) {
    this.#context = context;
    this.#provenance = isSimulated(card.name) ? 'simulated' : 'measured';
    this.#record = new CardRecord(context.sink, this.#provenance);
    this.#problemLog = new ChangeLog((problems) => this.#logProblems(problems));
    this.attach(opened, card);
  }

  get uuid(): string {
    return this.#raw.uuid;
  }

  get status(): DeviceStatus {
    return this.#status;
  }

  /** Whether its readings are as complete as they will get. */
  get warm(): boolean {
    const { state } = this.#status;
    return state === 'lost' || state === 'restarting' || this.#channels.every(({ warm }) => warm);
  }

  /** Whether a host's description is of this card. One that was wedged from the start is known only by its address. */
  is({ uuid, name, identity }: RawCard): boolean {
    const own = this.#raw;
    const sameAddress = typeof identity.pciAddress === 'string' && identity.pciAddress === own.identity.pciAddress;
    return uuid === own.uuid || (sameAddress && (name === own.name || !this.described));
  }

  /** Whether its driver has ever listed it. */
  get described(): boolean {
    return this.#raw.sensors.length > 0;
  }

  get pciAddress(): string | undefined {
    return this.#description.identity.pciAddress.value;
  }

  /** Starts afresh from a host's description of it, and gives what that host should poll. */
  attach(opened: Opened, card: RawCard): Poll[] {
    this.#interface = opened.interface;
    this.#raw = card;
    this.#polled = true;
    this.#description = describeCard(card);
    this.#channels = channelsOf(card, opened.cards.indexOf(card));
    this.#record.attach(card, this.#channels);
    return this.#channels.map(({ poll }) => poll);
  }

  accept(drained: Record<string, Drained>): void {
    if (!this.#polled) return;
    const news = this.#channels.map((channel) => ({ channel, rows: channel.accept(drained[channel.poll.id]) }));
    const problems = this.#channels.flatMap((channel) => channel.problems);
    const written = news.filter(({ rows }) => rows.length > 0);
    const firstNs = Math.min(...written.map(({ rows }) => rows[0].startNs));
    this.#judge(problems, written.length > 0 ? clockNs(firstNs) : undefined);
    if (this.#status.state !== 'ok') return;
    for (const { channel, rows } of written) {
      this.#record.write(channel, rows);
      const endNs = clockNs(rows[rows.length - 1].endNs);
      if (endNs > (this.#coveredNs ?? 0n)) this.#coveredNs = endNs;
    }
  }

  /** Says that samples have stopped. A restart does not make a lost card any less lost. */
  interrupt(status: DeviceStatus): void {
    if (this.#status.state !== 'lost' || status.state !== 'restarting') this.#setStatus(status);
  }

  /** Says that a fresh host did not find it, so that none of that host's polls are its own. */
  vanish(why: Pick<Missing, 'message' | 'fix'>): void {
    this.#polled = false;
    this.#lose(why);
    this.#problemLog.note(this.#status.message);
  }

  /** Marks the outage so far, if there is one: always, or only once it has grown long. */
  markOutage(always: boolean): void {
    const now = nowNs();
    if (always || now - (this.#coveredNs ?? now) > GAP_PIECE_NS) this.#markGapUntil(now);
  }

  /** Whether some sensors' readings up to a time have arrived, or never will. By default, the throttle reasons. */
  hasSeen(timeNs: bigint, kinds: Channel['kind'][] = ['frequency']): boolean {
    const reached = ({ kind, latest, stale }: Channel): boolean =>
      !kinds.includes(kind) || stale !== undefined || (latest?.endNs ?? 0) >= Number(timeNs);
    return this.#status.state !== 'ok' || this.#channels.every(reached);
  }

  interference(startNs: bigint, endNs: bigint): Interference {
    return this.#record.interference(this.#raw, Number(startNs), Number(endNs));
  }

  snapshot(): CardTelemetry {
    const { state, message } = this.#status;
    const unavailable: Missing | undefined =
      state === 'ok' ? undefined : { reason: state === 'lost' ? 'failed' : 'not-sampled', message };
    const noProcesses = unavailable ?? this.#channels.find(({ kind }) => kind === 'processes')?.stale;
    return {
      ...this.#description,
      interface: this.#interface,
      provenance: this.#provenance,
      status: this.#status,
      sensors: this.#channels.flatMap((channel) => sensorsOf(this.#raw, channel, unavailable)),
      processes: noProcesses ? { missing: noProcesses } : this.#record.processes,
    };
  }

  /** A card works from its first rows on, but a lost one only once every sensor has been asked again. */
  #judge(problems: Why[], firstRowNs: bigint | undefined): void {
    const lostBy = problems.find(meansLost);
    const allAnswered = this.#channels.every(({ latest, stale }) => latest ?? stale);
    if (lostBy) {
      this.#lose(explainMissing(lostBy));
    } else if (firstRowNs !== undefined && (this.#status.state !== 'lost' || allAnswered)) {
      this.#setStatus(WORKING, firstRowNs);
    }
    const reasons = problems.map((why) => explainMissing(why));
    const notable = reasons.filter(({ reason }) => reason === 'failed' || reason === 'denied');
    const lost = this.#status.state === 'lost';
    if (lost || allAnswered) {
      this.#problemLog.note(
        lost ? this.#status.message : [...new Set(notable.map(({ message }) => message))].join(' '),
      );
    }
  }

  #lose({ message, fix }: Pick<Missing, 'message' | 'fix'>): void {
    // A card that is lost from the start has no rows for its gap to follow.
    this.#coveredNs ??= nowNs();
    this.#setStatus({ state: 'lost', message, fix });
  }

  #setStatus(status: DeviceStatus, atNs = nowNs()): void {
    if (status.state === this.#status.state) return;
    this.#markGapUntil(atNs);
    this.#status = status;
    this.#context.onStatus(this);
  }

  #markGapUntil(endNs: bigint): void {
    const { state, message } = this.#status;
    const startNs = this.#coveredNs;
    if (state === 'ok' || startNs === undefined || endNs <= startNs) return;
    this.#coveredNs = endNs;
    const where = { device: this.uuid, tile: null, group: null, kind: 'telemetry' } as const;
    this.#context.sink.gap({ ...where, startNs, endNs, reason: gapReasons[state], message });
  }

  #logProblems(problems: string): void {
    const { log } = this.#context;
    if (problems) log.warn({ device: this.uuid }, `${this.#raw.name}: ${problems}`);
    else log.info({ device: this.uuid }, `${this.#raw.name}: its sensors answer again.`);
  }
}
