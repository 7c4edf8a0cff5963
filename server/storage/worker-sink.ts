import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { ZescopeError } from '../../shared/base/errors.ts';
import { typesOf } from '../../shared/model/packed-rows.ts';
import { tableId, type Batch, type Table } from '../../shared/model/series.ts';
import { forwardingSink, type Gap, type Sink, type SinkMessage } from '../../shared/model/sink.ts';
import { encodeFrame } from '../../shared/protocol/frame.ts';
import { programPath } from '../system/paths.ts';
import { Parcels } from './parcels.ts';
import { checkShape } from './pyramids.ts';

/** Over 2 s of 70 metrics at 150 kHz, since one commit can take that long on a disk that others use. */
const MAX_BACKLOG_BYTES = 192 * 2 ** 20;
const CAUGHT_UP_BYTES = 4 * 2 ** 20;
const CATCH_UP_POLL_MS = 20;
const PARCEL_WAIT_MS = 100;

export interface WorkerSetup {
  file: string;
  live: boolean;
  /** Bytes sent to the worker and not yet taken. */
  backlog: Int32Array;
}

export interface WorkerSinkOptions {
  /** The source's clock at the recording's zero. */
  zeroNs?: bigint;
  /** Writing has stopped for good. What was committed before is kept. */
  onFailure?: (error: ZescopeError) => void;
  maxBacklogBytes?: number;
  /** Explaining a trace makes short-lived objects, so it gets more room for them. */
  isTrace?: boolean;
  /** It is given what has been sampled already, by a producer that waits for `caughtUp`, and so drops nothing. */
  isPast?: boolean;
}

/**
 * Writes a live timeline into an existing SQLite file from a worker thread, committing twice a second. When the
 * disk cannot keep up, batches are dropped and recorded as gaps, so that memory stays bounded and viewers are not held up.
 */
export class WorkerSink {
  readonly sink: Sink = forwardingSink((message) => this.#offer(message));
  /** Resolves when the thread has started, which takes a core for a moment, or has failed to. */
  readonly started: Promise<unknown>;
  readonly #worker: Worker;
  readonly #backlog = new Int32Array(new SharedArrayBuffer(4));
  readonly #maxBacklogBytes: number;
  readonly #tables = new Map<string, { table: Table; types: string }>();
  readonly #parcels = new Parcels((parcel) => this.#worker.postMessage(parcel, [parcel.buffer]), PARCEL_WAIT_MS);
  readonly #dropping = new Map<string, Gap & { lostRows: number }>();
  readonly #exited: Promise<unknown>;
  #failure?: ZescopeError;

  constructor(
    file: string,
    { zeroNs, isTrace, onFailure, isPast, maxBacklogBytes = MAX_BACKLOG_BYTES }: WorkerSinkOptions = {},
  ) {
    this.#maxBacklogBytes = isPast ? Infinity : maxBacklogBytes;
    const workerData: WorkerSetup = { file, live: !isPast, backlog: this.#backlog };
    this.#worker = new Worker(programPath('storage-worker'), {
      workerData,
      resourceLimits: { maxYoungGenerationSizeMb: isTrace ? 12 : 3 },
    });
    const fail = ({ code, message }: { code?: string; message: string }): void => {
      if (this.#failure) return;
      const cause = code === 'SQLITE_FULL' ? 'the disk is full' : `the file cannot be written (${message})`;
      const text = isPast
        ? `Nothing was saved: ${cause}.`
        : `Recording stopped: ${cause}. What was written before is kept.`;
      this.#failure = new ZescopeError('environment', text);
      onFailure?.(this.#failure);
    };
    this.#worker.on('error', fail).on('message', (reply: ArrayBuffer | Error | 'started') => {
      if (reply instanceof ArrayBuffer) this.#parcels.takeBack(reply);
      else if (reply !== 'started') fail(reply);
    });
    this.#exited = new Promise((resolve) => this.#worker.on('exit', resolve));
    this.started = new Promise((resolve) => this.#worker.once('message', resolve).once('exit', resolve));
    if (zeroNs !== undefined) this.setZero(zeroNs);
  }

  /** In place of the option, and before anything is written. */
  setZero(zeroNs: bigint): void {
    this.#worker.postMessage(zeroNs);
  }

  /** Spans are never dropped, so a producer of many waits for this between them. */
  async caughtUp(): Promise<void> {
    while (!this.#failure && Atomics.load(this.#backlog, 0) > CAUGHT_UP_BYTES) await sleep(CATCH_UP_POLL_MS);
  }

  /** Waits until all is written and the worker has closed the file. Gives the failure, if there was one. */
  async close(): Promise<ZescopeError | undefined> {
    for (const table of this.#dropping.keys()) this.#endDropping(table);
    this.#parcels.flush();
    this.#worker.postMessage(null);
    await this.#exited;
    return this.#failure;
  }

  #offer(message: SinkMessage): void {
    if (this.#failure) return;
    if (message.method === 'append') return this.#append(message.value);
    // Rows are placed by the segment, and read by the table, that came before them.
    if (message.method === 'segment' || message.method === 'declare') this.#parcels.flush();
    if (message.method === 'declare') {
      this.#tables.set(tableId(message.value), { table: message.value, types: typesOf(message.value.columns) });
    }
    this.#send(message);
  }

  #append(batch: Batch): void {
    const declared = this.#tables.get(batch.table);
    if (!declared) throw new Error(`The table ${batch.table} was not declared`);
    checkShape(batch, declared.table);
    if (Atomics.load(this.#backlog, 0) > this.#maxBacklogBytes) return this.#drop(batch, declared.table);
    this.#endDropping(batch.table);
    Atomics.add(this.#backlog, 0, this.#parcels.add(batch, declared.types));
  }

  #send(message: SinkMessage): void {
    const frame = encodeFrame(message);
    Atomics.add(this.#backlog, 0, frame.length);
    this.#worker.postMessage(frame, [frame.buffer]);
  }

  #drop({ table, baseNs, endNs, durationNs }: Batch, { device, tile, group, kind }: Table): void {
    if (endNs.length === 0) return;
    const at = (offsetNs: number): bigint => baseNs + BigInt(Math.round(offsetNs));
    const earlier = this.#dropping.get(table);
    this.#dropping.set(table, {
      ...{ device, tile, group, kind, reason: 'dropped', message: 'The disk could not keep up' },
      startNs: earlier?.startNs ?? at(endNs[0] - durationNs[0]),
      endNs: at(endNs[endNs.length - 1]),
      lostRows: (earlier?.lostRows ?? 0) + endNs.length,
    });
  }

  #endDropping(table: string): void {
    const gap = this.#dropping.get(table);
    if (gap) this.#send({ method: 'gap', value: gap });
    this.#dropping.delete(table);
  }
}
