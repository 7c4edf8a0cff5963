import { ZescopeError } from '../../../../shared/base/errors.ts';
import type { Rows } from '../../../../shared/model/packed-rows.ts';
import { errorFromMissing, provenanceOf } from '../../../../shared/model/reading.ts';
import { tableId, type Table } from '../../../../shared/model/series.ts';
import type { Gap, GapReason, Sink } from '../../../../shared/model/sink.ts';
import { nowNs } from '../../../system/clock.ts';
import { ChildExitError } from '../../../system/process/child.ts';
import type { StreamRequest } from '../../../counters/backend.ts';
import type { Delivery, Grant } from './addon.ts';
import { openProblem } from './causes.ts';
import { DRAIN_DEADLINE_MS, type LevelZeroCards } from './cards.ts';
import type { Layout } from './layout.ts';

const RETRY_DELAYS_MS = [100, 500, 1000, 2000];

/** One streamer in the device host, which is opened again whenever it breaks. */
export class TileStream {
  readonly #driver: LevelZeroCards;
  readonly #sink: Sink;
  readonly #location: { device: string; tile: number; group: string };
  readonly #tableId: string;
  #grant?: Grant;
  /** The end of what its rows and gaps account for. */
  #coveredNs = nowNs();
  #openingNs = 0n;
  #broken?: { reason: GapReason; message: string };
  #reopening?: Promise<void>;
  #retry?: NodeJS.Timeout;
  #retries = 0;
  #stopped = false;

  constructor(
    readonly request: StreamRequest,
    readonly layout: Layout,
    driver: LevelZeroCards,
    sink: Sink,
  ) {
    this.#driver = driver;
    this.#sink = sink;
    this.#location = { device: request.device.uuid, tile: request.tile ?? 0, group: request.group };
    this.#tableId = tableId(this.table);
  }

  get table(): Table {
    const { device, tile, group } = this.request;
    return {
      device: device.uuid,
      deviceName: device.name,
      tile,
      group,
      kind: 'counters',
      provenance: provenanceOf(device),
      periodNs: this.layout.addressColumn < 0 ? (this.#grant?.periodNs ?? null) : null,
      columns: this.layout.columns,
    };
  }

  get alignment(): Grant['alignment'] | undefined {
    return this.#grant?.alignment;
  }

  async open(): Promise<Grant> {
    this.#openingNs = nowNs();
    try {
      const { periodNs } = this.request;
      return await this.#driver.host.call('open', { ...this.#location, periodNs, rules: this.layout.rules });
    } catch (error) {
      if (error instanceof ChildExitError) throw error;
      const { reason, message, fix } = openProblem(error);
      const failure = `Cannot stream ${this.#location.group} on ${this.request.device.name}. ${message}`;
      throw errorFromMissing({ reason, message: failure, fix });
    }
  }

  opened(grant: Grant): void {
    this.#grant = grant;
    this.#sink.declare(this.table);
    if (this.#broken) this.request.onProblem(undefined);
    this.#markOutage(this.#openingNs);
  }

  receive({ rows, gaps, mergedReports, placedByArrival, failure, deviceLost }: Delivery<Rows>): void {
    if (placedByArrival && this.#grant) this.#grant.alignment = 'approximate';
    for (const gap of gaps) this.#gap({ ...gap, reason: 'dropped', message: 'The driver dropped reports' });
    if (mergedReports > 0) this.request.onMerged(mergedReports);
    if (rows) {
      this.#cover(rows.baseNs + BigInt(rows.endNs[rows.endNs.length - 1]));
      this.#sink.append({ ...rows, table: this.#tableId, columns: this.layout.select(rows.columns) });
      this.#retries = 0;
    }
    if (failure) {
      this.break(deviceLost ? 'device-lost' : 'restart', failure);
      this.#retryLater();
    }
  }

  /** Says that the streamer is gone. */
  break(reason: GapReason, message: string): void {
    if (this.#broken || !this.#grant) return;
    this.#broken = { reason, message };
    this.request.onProblem({ reason: 'failed', message: `${message}.` });
  }

  restore(): void {
    if (!this.#broken || this.#stopped) return;
    clearTimeout(this.#retry);
    this.#reopening ??= this.#reopen().finally(() => (this.#reopening = undefined));
  }

  /** A host that dies meanwhile has lost the rows, and `break` reports that. */
  async flush(): Promise<void> {
    if (!this.#broken) await this.#driver.flush(this.#location.device).catch(() => {});
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#reopening;
    if (!this.#broken) await this.#driver.host.call('close', this.#location, DRAIN_DEADLINE_MS).catch(() => {});
    clearTimeout(this.#retry);
    this.#markOutage(nowNs());
  }

  async #reopen(): Promise<void> {
    try {
      await this.open();
    } catch (error) {
      // A host that went down calls `restore` when it is back.
      if (error instanceof ChildExitError) return;
      const { message, fix } = error as ZescopeError;
      this.request.onProblem({ reason: 'failed', message, fix });
      this.#retryLater();
    }
  }

  #retryLater(): void {
    const delayMs = RETRY_DELAYS_MS[Math.min(this.#retries++, RETRY_DELAYS_MS.length - 1)];
    if (!this.#stopped) this.#retry = setTimeout(() => this.restore(), delayMs);
  }

  #markOutage(endNs: bigint): void {
    if (this.#broken && endNs > this.#coveredNs) this.#gap({ startNs: this.#coveredNs, endNs, ...this.#broken });
    this.#broken = undefined;
  }

  #gap(gap: Pick<Gap, 'startNs' | 'endNs' | 'reason' | 'message' | 'lostRows'>): void {
    const { device, tile, group } = this.table;
    this.#cover(gap.endNs);
    this.#sink.gap({ device, tile, group, kind: 'counters', ...gap });
  }

  #cover(ns: bigint): void {
    if (ns > this.#coveredNs) this.#coveredNs = ns;
  }
}
