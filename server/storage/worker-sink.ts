import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { ZescopeError } from '../../shared/base/errors.ts';
import { tableId, type Batch, type Table } from '../../shared/model/series.ts';
import { forwardingSink, type Gap, type Sink, type SinkMessage } from '../../shared/model/sink.ts';
import { encodeFrame } from '../../shared/protocol/frame.ts';
import { programPath } from '../system/paths.ts';

const MAX_BACKLOG_BYTES = 96 * 2 ** 20;
const CAUGHT_UP_BYTES = 4 * 2 ** 20;
const CATCH_UP_POLL_MS = 20;

export interface WorkerSetup {
  file: string;
  zeroNs?: bigint;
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
  /** Explaining a trace makes many short-lived objects, so it gets more room for them. */
  isTrace?: boolean;
  /** It is given what has been sampled already, by a producer that waits for `caughtUp`, and so drops nothing. */
  isPast?: boolean;
}

/**
 * Writes a live timeline into an existing SQLite file from a worker thread, committing four times a second. When the
 * disk cannot keep up, batches are dropped and recorded as gaps, so that memory stays bounded and viewers are not held up.
 */
export class WorkerSink {
  readonly sink: Sink = forwardingSink((message) => this.#offer(message));
  readonly #worker: Worker;
  readonly #backlog = new Int32Array(new SharedArrayBuffer(4));
  readonly #maxBacklogBytes: number;
  readonly #tables = new Map<string, Table>();
  readonly #dropping = new Map<string, Gap & { lostRows: number }>();
  readonly #exited: Promise<unknown>;
  #failure?: ZescopeError;

  constructor(
    file: string,
    { zeroNs, isTrace, onFailure, isPast, maxBacklogBytes = MAX_BACKLOG_BYTES }: WorkerSinkOptions = {},
  ) {
    this.#maxBacklogBytes = isPast ? Infinity : maxBacklogBytes;
    const workerData: WorkerSetup = { file, zeroNs, live: !isPast, backlog: this.#backlog };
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
    this.#worker.on('message', fail).on('error', fail);
    this.#exited = new Promise((resolve) => this.#worker.on('exit', resolve));
  }

  /** Spans are never dropped, so a producer of many waits for this between them. */
  async caughtUp(): Promise<void> {
    while (!this.#failure && Atomics.load(this.#backlog, 0) > CAUGHT_UP_BYTES) await sleep(CATCH_UP_POLL_MS);
  }

  /** Waits until all is written and the worker has closed the file. Gives the failure, if there was one. */
  async close(): Promise<ZescopeError | undefined> {
    for (const table of this.#dropping.keys()) this.#endDropping(table);
    this.#worker.postMessage(null);
    await this.#exited;
    return this.#failure;
  }

  #offer(message: SinkMessage): void {
    if (this.#failure) return;
    if (message.method === 'declare') this.#tables.set(tableId(message.value), message.value);
    if (message.method !== 'append') return this.#send(message);
    if (Atomics.load(this.#backlog, 0) > this.#maxBacklogBytes) return this.#drop(message.value);
    this.#endDropping(message.value.table);
    this.#send(message);
  }

  #send(message: SinkMessage): void {
    const frame = encodeFrame(message);
    Atomics.add(this.#backlog, 0, frame.length);
    this.#worker.postMessage(frame, [frame.buffer]);
  }

  #drop({ table, baseNs, endNs, durationNs }: Batch): void {
    const declared = this.#tables.get(table);
    if (!declared || endNs.length === 0) return;
    const { device, tile, group, kind } = declared;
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
