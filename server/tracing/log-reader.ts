// Reads the log of one traced process. native/tracer/log.h defines the format.
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import type { TracedLaunch, TracedQueue } from '../../shared/api/tracing.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { traceLimits } from '../../shared/base/limits.ts';
import { isSimulated } from '../devices/simulator/label.ts';

const VERSION = 2;
const HEADER_BYTES = 4096;
const Header = { version: 0, pid: 4, ringBytes: 8, written: 16, read: 24, submitted: 32, dropped: 40, ended: 48 };
const Launch = { type: 4, timing: 5, name: 8, queue: 12, start: 16, duration: 24, bytes: 32, count: 40, size: 52 };
const LAUNCH_BYTES = 64;
const Text = { id: 8, text: 12 };
const RECORD_TYPES = ['kernel', 'copy', 'name', 'queue', 'metrics', 'note'] as const;
const TIMINGS = [
  'exact',
  'unaligned',
  'may-have-wrapped',
  'no-timestamps',
  'plain-event',
  'overwritten',
  'no-event',
] as const;
/** It holds any one record, and no more launches than a batch does. */
const READ_BYTES = traceLimits.launchesPerBatch * LAUNCH_BYTES;

export type Timing = (typeof TIMINGS)[number];

export interface LoggedLaunch extends Omit<TracedLaunch, 'name' | 'queue' | 'counters' | 'unaligned'> {
  name: string;
  queue: TracedQueue;
  timing: Timing;
  /** Its query's values, one list for each tile, in the order of `metrics`. */
  reports: number[][];
  metrics: string[];
}

export class LogReader {
  readonly notes: string[] = [];
  /** Launches that found the log full. */
  dropped = 0;
  /** Launches that were submitted, and of which the log has said no more. */
  unfinished = 0;
  /** Whether the process has exited in an orderly way, and all has been read. */
  finished = false;
  readonly #file: string;
  readonly #names = new Map<number, string>();
  readonly #queues = new Map<number, TracedQueue>();
  readonly #metrics = new Map<string, string[]>();
  #pid = 0;
  #position = 0;
  #launches = 0;

  constructor(file: string) {
    this.#file = file;
  }

  /** The next launches, whose room goes back to the process. Undefined if there is nothing new. */
  read(): LoggedLaunch[] | undefined {
    const descriptor = openSync(this.#file, 'r+');
    try {
      return this.#readFrom(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  #readFrom(descriptor: number): LoggedLaunch[] | undefined {
    // Each field is read by itself, so that what the process wrote last is read first.
    const field = (offset: number, bytes = 8): number => {
      const value = Buffer.alloc(8);
      readSync(descriptor, value, 0, bytes, offset);
      return Number(value.readBigUInt64LE());
    };
    const version = field(Header.version, 4);
    if (version === 0) return undefined;
    if (version !== VERSION) throw new ZescopeError('environment', 'The tracer is of another version of zescope.');
    this.#pid = field(Header.pid, 4);
    const ended = field(Header.ended) > 0;
    const unread = field(Header.written) - this.#position;
    if (unread === 0) {
      this.dropped = field(Header.dropped);
      this.unfinished = field(Header.submitted) - this.dropped - this.#launches;
      this.finished = ended;
      return undefined;
    }

    const ringBytes = field(Header.ringBytes);
    const bytes = Buffer.alloc(Math.min(unread, READ_BYTES));
    const offset = this.#position % ringBytes;
    const beforeWrap = Math.min(bytes.length, ringBytes - offset);
    readSync(descriptor, bytes, 0, beforeWrap, HEADER_BYTES + offset);
    if (beforeWrap < bytes.length) readSync(descriptor, bytes, beforeWrap, bytes.length - beforeWrap, HEADER_BYTES);
    const launches = this.#parse(bytes);
    writeSync(descriptor, new BigUint64Array([BigInt(this.#position)]), 0, 8, Header.read);
    return launches;
  }

  #parse(bytes: Buffer): LoggedLaunch[] {
    const launches: LoggedLaunch[] = [];
    let at = 0;
    while (at + 4 <= bytes.length) {
      const size = bytes.readUInt32LE(at);
      if (size < Text.text || size > READ_BYTES)
        throw new ZescopeError('environment', 'The program damaged its trace.');
      if (at + size > bytes.length) break;
      const record = bytes.subarray(at, (at += size));
      const type = RECORD_TYPES[record[Launch.type]];
      if (type === 'kernel' || type === 'copy') launches.push(...this.#launchIn(record, type));
      else this.#define(type, record.readUInt32LE(Text.id), record.toString('utf8', Text.text));
    }
    this.#position += at;
    return launches;
  }

  #define(type: 'name' | 'queue' | 'metrics' | 'note', id: number, text: string): void {
    const [device, ...rest] = text.split('\n');
    if (type === 'name') this.#names.set(id, text);
    else if (type === 'note') this.notes.push(text);
    else if (type === 'metrics') this.#metrics.set(device, rest);
    else {
      const [tile, deviceName, engine, program] = rest;
      const place = { device, tile: Number(tile) < 0 ? null : Number(tile), simulated: isSimulated(deviceName) };
      this.#queues.set(id, { ...place, engine, program, pid: this.#pid, number: this.#queues.size + 1 });
    }
  }

  /** Nothing if a full disk cost it its name or its queue. It then counts as unfinished. */
  #launchIn(record: Buffer, kind: LoggedLaunch['kind']): LoggedLaunch[] {
    const name = this.#names.get(record.readUInt32LE(Launch.name));
    const queue = this.#queues.get(record.readUInt32LE(Launch.queue));
    if (name === undefined || !queue) return [];
    this.#launches++;
    const sizesAt = (offset: number): number[] | undefined => {
      const sizes = [0, 4, 8].map((axis) => record.readUInt32LE(offset + axis));
      return sizes.some(Boolean) ? sizes : undefined;
    };
    const metrics = this.#metrics.get(queue.device) ?? [];
    const reportBytes = metrics.length * 8;
    const reports = Array.from({ length: reportBytes && (record.length - LAUNCH_BYTES) / reportBytes }, (_, tile) =>
      metrics.map((_, metric) => record.readDoubleLE(LAUNCH_BYTES + tile * reportBytes + metric * 8)),
    );
    return [
      {
        ...{ kind, name, queue, metrics, reports },
        timing: TIMINGS[record[Launch.timing]],
        startNs: record.readBigUInt64LE(Launch.start),
        durationNs: Number(record.readBigUInt64LE(Launch.duration)),
        bytes: Number(record.readBigUInt64LE(Launch.bytes)) || undefined,
        groupCount: sizesAt(Launch.count),
        groupSize: sizesAt(Launch.size),
      },
    ];
  }
}
