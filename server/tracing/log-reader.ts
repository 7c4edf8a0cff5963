// Turns the records of one log into spans. It runs for every launch and call, so it makes no object for either.
import type { CountedLaunch, TracePause, TracePlan } from '../../shared/api/tracing.ts';
import type { SpanBatcher } from '../../shared/model/span-batch.ts';
import { isSpoilt } from '../../shared/counters/query-report.ts';
import type { Binaries } from './binaries.ts';
import { Definitions, type Name, type Queue } from './definitions.ts';
import { TIMINGS, type LaunchCounts } from './launch-counts.ts';
import type { MemoryLevels } from './memory-levels.ts';
import type { Pauses } from './pauses.ts';
import { SpanTypes } from './span-types.ts';

const RECORD_TYPES = [
  ...(['kernel', 'copy', 'name', 'queue', 'metrics', 'note'] as const),
  ...(['call', 'memory', 'device', 'process'] as const),
];
// Positions of 32-bit words. The second word holds the type and, above it, a launch's timing or a call's role.
const Launch = { name: 2, queue: 3, start: 4, duration: 6, bytes: 8, sizes: 10, submitted: 16, correlation: 18 };
const LAUNCH_WORDS = 20;
const Call = { name: 2, thread: 3, start: 4, duration: 6, bytes: 8, correlation: 10 };
const Memory = { device: 2, time: 4, bytes: 6 };
const Text = { id: 2, bytes: 3, text: 4 };
const CORRELATIONS_PER_LOG = 2 ** 31;

/** What the logs of one program share. Times count from `baseNs`. */
export interface Trace {
  plan: TracePlan;
  baseNs: bigint;
  spans: SpanBatcher;
  counted: CountedLaunch[];
  memory: MemoryLevels;
  pauses: Pauses;
  counts: LaunchCounts;
  binaries: Binaries;
}

const wide = (words: Uint32Array, at: number): number => words[at + 1] * 2 ** 32 + words[at];

export class LogReader {
  readonly defined: Definitions;
  /** How many launches the log has told of. */
  launches = 0;
  /** The start of the latest span. */
  reachedNs = -Infinity;
  endedNs = Infinity;
  readonly #trace: Trace;
  readonly #types: SpanTypes;
  readonly #firstCorrelation: number;
  readonly #base: { low: number; high: number };
  readonly #numbers = new Float64Array(3);

  /** `key` is below 2²², and tells this log's correlations from those of any other on the timeline. */
  constructor(trace: Trace, pid: number, key: number) {
    this.#trace = trace;
    this.defined = new Definitions(pid, trace.plan.otherIds);
    this.#types = new SpanTypes(this.defined, trace);
    this.#firstCorrelation = key * CORRELATIONS_PER_LOG;
    this.#base = { low: Number(trace.baseNs % 2n ** 32n), high: Number(trace.baseNs >> 32n) };
  }

  take(words: Uint32Array): void {
    for (let at = 0; at < words.length; at += words[at] >>> 2) {
      const type = RECORD_TYPES[words[at + 1] & 0xff];
      if (type === 'call') this.#takeCall(words, at);
      else if (type === 'kernel' || type === 'copy') this.#takeLaunch(words, at, type);
      else if (type === 'memory') this.#takeMemory(words, at);
      else this.#takeText(words, at, type);
    }
  }

  markPause({ startNs, endNs, message }: TracePause): void {
    this.#trace.spans.add(this.#types.onHost('Pauses', message, 'pause'), startNs, endNs);
  }

  #timeAt(words: Uint32Array, at: number): number {
    return (words[at + 1] - this.#base.high) * 2 ** 32 + words[at] - this.#base.low;
  }

  #correlation(logged: number): number {
    return logged && this.#firstCorrelation + (logged & (CORRELATIONS_PER_LOG - 1));
  }

  #takeCall(words: Uint32Array, at: number): void {
    const name = this.defined.names[words[at + Call.name]];
    const startNs = (this.reachedNs = this.#timeAt(words, at + Call.start));
    const endNs = startNs + wide(words, at + Call.duration);
    if (!name || this.#trace.pauses.cover(startNs, endNs)) return;
    const bytes = (this.#numbers[0] = wide(words, at + Call.bytes));
    const type = this.#types.ofCall(name, words[at + Call.thread], (words[at + 1] >> 8) & 0xff, bytes > 0);
    this.#trace.spans.add(type, startNs, endNs, this.#correlation(words[at + Call.correlation]), this.#numbers);
  }

  #takeLaunch(words: Uint32Array, at: number, kind: 'kernel' | 'copy'): void {
    const name = this.defined.names[words[at + Launch.name]];
    const queue = this.defined.queues[words[at + Launch.queue]];
    // A full disk has cost it its name or its queue, and it counts as unfinished.
    if (!name || !queue) return;
    this.launches++;
    const { counts, pauses, spans } = this.#trace;
    const timing = TIMINGS[(words[at + 1] >> 8) & 0xff];
    const startNs = (this.reachedNs = this.#timeAt(words, at + Launch.start));
    const durationNs = wide(words, at + Launch.duration);
    const endNs = startNs + durationNs;
    const submittedNs = wide(words, at + Launch.submitted) > 0 ? this.#timeAt(words, at + Launch.submitted) : NaN;
    if (pauses.cover(Number.isNaN(submittedNs) ? startNs : submittedNs, endNs)) return;
    if (!counts.admit(name.text, queue.device, timing)) return;

    const bytes = wide(words, at + Launch.bytes);
    // The two clocks agree only to a few microseconds.
    this.#numbers[0] = Math.max(startNs - submittedNs, 0);
    this.#numbers[1] = bytes;
    this.#numbers[2] = bytes > 0 && durationNs > 0 ? Math.round((bytes * 1e9) / durationNs) : NaN;
    const form = { kind, isEstimated: timing === 'unaligned', hasBytes: bytes > 0 };
    const type = this.#types.ofLaunch(name, queue, form, words, at + Launch.sizes);
    spans.add(type, startNs, endNs, this.#correlation(words[at + Launch.correlation]), this.#numbers);
    if (kind === 'kernel' && this.#trace.plan.queries.length > 0) {
      this.#takeCounters(name, queue, { startNs, endNs }, words.subarray(at + LAUNCH_WORDS, at + words[at] / 4));
    }
  }

  #takeCounters(
    name: Name,
    { device, tile }: Queue,
    time: { startNs: number; endNs: number },
    words: Uint32Array,
  ): void {
    const values = [...new Float64Array(words.buffer, words.byteOffset, words.length / 2)];
    const query = this.#trace.plan.queries.find((each) => each.device === device);
    if (!query) return;
    const metrics = this.defined.metrics.get(device) ?? [];
    const reports = Array.from({ length: metrics.length && values.length / metrics.length }, (_, part) =>
      values.slice(part * metrics.length, (part + 1) * metrics.length),
    );
    if (reports.length === 0 || reports.some((report) => isSpoilt(metrics, report)))
      return this.#trace.counts.addProblem('uncounted', name.text);
    reports.forEach((report, part) => {
      const kept = query.metrics.map((metric) => report[metrics.indexOf(metric)] ?? NaN);
      this.#trace.counted.push({ device, tile: reports.length > 1 ? part : tile, ...time, values: kept });
    });
  }

  #takeText(words: Uint32Array, at: number, type: Parameters<Definitions['add']>[0]): void {
    const text = Buffer.from(words.buffer, words.byteOffset + 4 * (at + Text.text), words[at + Text.bytes]);
    this.defined.add(type, words[at + Text.id], text.toString().split('\0').slice(0, -1));
  }

  #takeMemory(words: Uint32Array, at: number): void {
    const place = this.defined.devices.get(words[at + Memory.device]);
    const [timeNs, bytes] = [this.#timeAt(words, at + Memory.time), wide(words, at + Memory.bytes)];
    if (place) this.#trace.memory.set(this.defined, place, timeNs, bytes);
  }
}
