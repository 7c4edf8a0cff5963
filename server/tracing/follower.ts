// The side of tracing that runs the program: it reads the logs of its processes as they grow.
import { readFileSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { LaunchBatch, TracePlan, TracedLaunch, TracedQueue } from '../../shared/api/tracing.ts';
import { messageOf } from '../../shared/base/errors.ts';
import { isSpoilt } from '../../shared/counters/query-report.ts';
import type { TraceReport } from '../../shared/recordings/recording.ts';
import { nowNs } from '../system/clock.ts';
import { LaunchCounts } from './launch-counts.ts';
import { LogReader, type LoggedLaunch, type Timing } from './log-reader.ts';

const POLL_MS = 100;
const HEARTBEAT_MS = 1000;
const TIMED: Timing[] = ['exact', 'unaligned', 'may-have-wrapped'];

/** Resolves to false once the recording has ended. */
export type SendLaunches = (batch: LaunchBatch) => Promise<boolean>;

export interface FollowOptions {
  folder: string;
  plan: TracePlan;
  filters: string[];
  send: SendLaunches;
}

function numbering<Item>(): { items: Item[]; numberOf: (item: Item) => number } {
  const items: Item[] = [];
  const numbers = new Map<Item, number>();
  function numberOf(item: Item): number {
    if (!numbers.has(item)) numbers.set(item, items.push(item) - 1);
    return numbers.get(item)!;
  }
  return { items, numberOf };
}

export class Follower {
  readonly #options: FollowOptions;
  readonly #logs = new Map<string, LogReader>();
  readonly #counts = new LaunchCounts();
  readonly #following: Promise<void>;
  #programEndedNs?: bigint;
  #sentMs = performance.now();

  constructor(options: FollowOptions) {
    this.#options = options;
    this.#following = this.#follow().catch((error: unknown) => {
      this.#counts.failures.add(`The trace stopped early. ${messageOf(error)}`);
    });
  }

  /** Call it when the program has ended. It sends what is left. */
  async finish(): Promise<TraceReport> {
    this.#programEndedNs = nowNs();
    await this.#following;
    return this.#counts.report([...this.#logs.values()], this.#options);
  }

  async #follow(): Promise<void> {
    while (!this.#counts.cutShort) {
      const isLastRound = this.#programEndedNs !== undefined;
      if (await this.#readEachLog()) await nextTurn();
      else if (isLastRound) return;
      else await this.#rest();
    }
  }

  async #rest(): Promise<void> {
    if (performance.now() - this.#sentMs > HEARTBEAT_MS) await this.#send({ names: [], queues: [], launches: [] });
    await sleep(POLL_MS);
  }

  /** One read of each, so that no process starves another. Says whether there may be more. */
  async #readEachLog(): Promise<boolean> {
    let more = false;
    for (const name of readdirSync(this.#options.folder)) {
      const file = path.join(this.#options.folder, name);
      if (name.endsWith('.failure')) this.#noteFailure(readFileSync(file, 'utf8'));
      if (!name.endsWith('.log')) continue;
      if (!this.#logs.has(name)) this.#logs.set(name, new LogReader(file));
      const log = this.#logs.get(name)!;
      const launches = log.read();
      if (log.finished) rmSync(file);
      if (!launches) continue;
      await this.#send(this.#batchOf(launches));
      // A child that outlives the program must not keep the recording open.
      more ||= !launches.some(({ startNs }) => startNs > (this.#programEndedNs ?? Infinity));
    }
    return more;
  }

  #noteFailure(reason: string): void {
    if (reason) this.#counts.failures.add(`A process used Level Zero and could not be traced: ${reason}.`);
  }

  async #send(batch: LaunchBatch): Promise<void> {
    if (await this.#options.send(batch)) this.#counts.timed += batch.launches.length;
    else this.#counts.cutShort = true;
    this.#sentMs = performance.now();
  }

  #batchOf(logged: LoggedLaunch[]): LaunchBatch {
    const [names, queues] = [numbering<string>(), numbering<TracedQueue>()];
    const { knownDevices, onlyDevice } = this.#options.plan;
    const launches: TracedLaunch[] = [];
    for (const launch of logged) {
      const { timing, name, queue, reports, metrics, ...rest } = launch;
      if (onlyDevice !== undefined && queue.device !== onlyDevice) {
        this.#counts.addProblem('other-device', name);
        continue;
      }
      if (!knownDevices.includes(queue.device)) this.#counts.addProblem('unknown-device', name);
      if (timing !== 'exact') this.#counts.addProblem(timing, name);
      if (!TIMED.includes(timing)) {
        this.#counts.untimed++;
        continue;
      }
      const extras = { unaligned: timing === 'unaligned' || undefined, counters: this.#countersOf(launch) };
      launches.push({ ...rest, ...extras, name: names.numberOf(name), queue: queues.numberOf(queue) });
    }
    return { names: names.items, queues: queues.items, launches };
  }

  #countersOf({ kind, name, queue, reports, metrics }: LoggedLaunch): TracedLaunch['counters'] {
    const query = this.#options.plan.queries.find(({ device }) => device === queue.device);
    if (!query || kind !== 'kernel') return undefined;
    const valueIn = (report: number[], metric: string): number => report[metrics.indexOf(metric)] ?? NaN;
    if (reports.length === 0 || reports.some((report) => isSpoilt(metrics, report))) {
      this.#counts.addProblem('uncounted', name);
      return undefined;
    }
    return reports.map((report, tile) => ({
      tile: reports.length > 1 ? tile : queue.tile,
      values: query.metrics.map((metric) => valueIn(report, metric)),
    }));
  }
}
