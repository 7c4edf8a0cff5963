// The side of tracing that runs the program: it reads the logs of its processes as they grow.
import { readFileSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { LaunchBatch, LaunchReceipt, TracePause, TracePlan } from '../../shared/api/tracing.ts';
import { messageOf } from '../../shared/base/errors.ts';
import { remember } from '../../shared/base/remember.ts';
import { SpanBatcher } from '../../shared/model/span-batch.ts';
import type { SpanBatch } from '../../shared/model/span.ts';
import type { TraceReport } from '../../shared/recordings/recording.ts';
import { nowNs } from '../system/clock.ts';
import { Binaries } from './binaries.ts';
import { LaunchCounts } from './launch-counts.ts';
import { LogFile } from './log-file.ts';
import { LogReader, type Trace } from './log-reader.ts';
import { MemoryLevels } from './memory-levels.ts';
import { Pauses } from './pauses.ts';

const POLL_MS = 100;
const HEARTBEAT_MS = 400;
/** Linux's process ids lie below this. */
const LOG_KEYS = 2 ** 22;
/** It has no factor in common with that, and leads far from the ids of processes that started together. */
const KEY_STEP = 1_000_003;

export type SendLaunches = (batch: LaunchBatch) => Promise<LaunchReceipt>;

export interface FollowOptions {
  folder: string;
  plan: TracePlan;
  filters: string[];
  startsPaused?: boolean;
  send: SendLaunches;
}

export class Follower {
  readonly #options: FollowOptions;
  readonly #trace: Trace;
  readonly #files = new Map<string, LogFile>();
  readonly #readers = new Map<LogFile, LogReader>();
  readonly #keys = new Set<number>();
  readonly #spans: SpanBatch[] = [];
  readonly #ending = new AbortController();
  readonly #following: Promise<void>;
  #programEndedNs?: number;
  #heartbeatMs = -Infinity;

  constructor(options: FollowOptions) {
    const { folder, plan, startsPaused = false } = (this.#options = options);
    const baseNs = nowNs();
    this.#trace = {
      ...{ baseNs, plan, counted: [], binaries: new Binaries() },
      spans: new SpanBatcher(baseNs, (batch) => this.#spans.push(batch)),
      memory: new MemoryLevels(plan.onlyDevice),
      pauses: new Pauses(folder, baseNs),
      counts: new LaunchCounts(plan),
    };
    this.#trace.pauses.set(startsPaused, 0, 'start');
    this.#following = this.#follow().catch((error: unknown) => {
      this.#trace.counts.failures.add(`The trace stopped early. ${messageOf(error)}`);
    });
  }

  get binaries(): Binaries {
    return this.#trace.binaries;
  }

  /** With no `paused`, it changes to the other state. Gives the new one. */
  setPaused(paused?: boolean): boolean {
    const { pauses } = this.#trace;
    if (this.#programEndedNs !== undefined) return pauses.isPaused;
    pauses.readProgramsRequests();
    pauses.set(paused ?? !pauses.isPaused, this.#nowNs(), 'user');
    this.#heartbeatMs = -Infinity;
    return pauses.isPaused;
  }

  /** Call it when the program has ended. It sends what is left. */
  async finish(): Promise<TraceReport> {
    this.#programEndedNs = this.#nowNs();
    this.#ending.abort();
    await this.#following;
    const logs = [...this.#readers].map(([file, { defined, launches }]) => ({ ...file.counts, defined, launches }));
    return this.#trace.counts.report(logs, this.#options.filters, this.#trace.pauses.isAllPaused);
  }

  #nowNs(): number {
    return Number(nowNs() - this.#trace.baseNs);
  }

  async #follow(): Promise<void> {
    while (!this.#trace.counts.cutShort) {
      const [endedNs, roundNs] = [this.#programEndedNs, this.#nowNs()];
      if (await this.#readEachLog()) await nextTurn();
      else if (endedNs !== undefined) return this.#send(endedNs, endedNs);
      else await this.#rest(roundNs);
    }
  }

  async #rest(readUntilNs: number): Promise<void> {
    if (performance.now() - this.#heartbeatMs > HEARTBEAT_MS) {
      this.#heartbeatMs = performance.now();
      await this.#send(readUntilNs);
    }
    await sleep(POLL_MS, undefined, { signal: this.#ending.signal }).catch(() => {});
  }

  /** One read of each, so that no process starves another. Says whether there is more. */
  async #readEachLog(): Promise<boolean> {
    const { folder } = this.#options;
    let more = false;
    for (const name of readdirSync(folder)) {
      const file = path.join(folder, name);
      if (name.endsWith('.failure')) this.#noteFailure(readFileSync(file, 'utf8'));
      if (!name.endsWith('.log')) continue;
      const log = remember(this.#files, name, () => new LogFile(file));
      const records = log.read();
      if (log.pid === 0) continue;
      const reader = remember(this.#readers, log, () => new LogReader(this.#trace, log.pid, this.#newKey(log.pid)));
      if (records) {
        // Only now, so that every pause which came before these records is known.
        this.#trace.pauses.readProgramsRequests();
        reader.take(records);
      }
      if (log.finished) {
        reader.endedNs = this.#programEndedNs ?? this.#nowNs();
        this.#trace.memory.end(reader.defined, reader.endedNs);
        rmSync(file);
        this.#files.delete(name);
      }
      if (records) await this.#send();
      // A child that outlives the program must not keep the recording open.
      more ||= log.hasMore && reader.reachedNs <= (this.#programEndedNs ?? Infinity);
    }
    return more;
  }

  /** The process's id where that is free, so that programs on one live timeline differ too. */
  #newKey(pid: number): number {
    let key = pid % LOG_KEYS;
    while (this.#keys.has(key)) key = (key + KEY_STEP) % LOG_KEYS;
    this.#keys.add(key);
    return key;
  }

  #noteFailure(reason: string): void {
    if (reason) this.#trace.counts.failures.add(`A process used Level Zero and could not be traced: ${reason}.`);
  }

  /** A span on each process shows the pause, and keeps it out of the idle time. */
  #mark(pause: TracePause): void {
    const running = [...this.#readers.values()].filter(({ endedNs }) => endedNs > pause.startNs);
    for (const reader of new Map(running.map((each) => [each.defined.process, each])).values()) reader.markPause(pause);
  }

  async #send(readUntilNs?: number, endedNs?: number): Promise<void> {
    const { baseNs, spans, counted, memory, pauses, counts } = this.#trace;
    pauses.readProgramsRequests();
    const ended = pauses.takeEnded(endedNs);
    for (const pause of ended) this.#mark(pause);
    spans.flush();
    const { recording, paused } = await this.#options.send({
      baseNs,
      spans: this.#spans.splice(0),
      counted: counted.splice(0),
      memory: memory.take(readUntilNs),
      pauses: ended,
      paused: pauses.isPaused,
    });
    counts.settle(recording, endedNs !== undefined);
    if (paused !== undefined) this.setPaused(paused);
  }
}
