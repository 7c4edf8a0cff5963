// A first pass over a Chrome trace, whose events come in any order: PyTorch names its processes last.
import { attempt } from '../../../../shared/base/errors.ts';
import { importLimits } from '../../../../shared/base/limits.ts';
import { refuseAbove } from '../limits.ts';
import type { JsonObjects } from '../text/json-objects.ts';
import { valueOf, type Field, type Shape, type ShapeReader } from '../text/json-shape.ts';
import { isObject, textIn, type JsonObject } from '../text/json-values.ts';
import { Warnings } from '../warnings.ts';
import { isKinetoCounters } from './kineto.ts';

/** Times after the year 2000 are taken to count from 1970, and earlier ones from boot. */
const EARLIEST_EPOCH_US = 946_684_800e6;
/** In a trace that starts later than this, an event with neither a time nor a length is one whose timing was lost. */
const LATE_START_US = 1e6;
const BASE_TIME = /"baseTimeNanoseconds"\s*:\s*"?(\d{1,19})/;
const RANK = /"distributedInfo"\s*:\s*\{[^{]*?"rank"\s*:\s*(\d{1,9})/;
const DEVICE_PROPERTIES = /"deviceProperties"[^]{0,65536}/;
/** unitrace's name for a device's process, and the Intercept Layer's for a queue's thread. */
const DEVICE_IN_NAME = /DEVICE<[^>]*>\[(.+)\] \S+( #\S+)|^[IO]OQ \S+ (.+) \(CL_DEVICE_TYPE/;

export const phases = { begin: /^[BbS]$/, end: /^[EeF]$/, ordered: /^[BEbeSFC]$/ };

/** The events under one key must be taken in the order of their times: a thread's, an id's or a counter's. */
export function orderKey({ ph, pid, tid, cat, name, id, id2, scope }: JsonObject): string {
  const { local, global } = isObject(id2) ? id2 : ({} as JsonObject);
  if (ph === 'B' || ph === 'E') return ['thread', pid, tid].map(textIn).join('/');
  if (ph === 'C') return ['counter', pid, name, id].map(textIn).join('/');
  return ['async', global === undefined && pid, cat, scope, id ?? local ?? global].map(textIn).join('/');
}

export class TraceSurvey {
  /** Whether begin, end and counter events are out of order. */
  unsorted = false;
  #zeroUs = 0;
  #earliestUs = Infinity;
  #hasEmptyAtZero = false;
  #baseNs?: bigint;
  #rank?: number;
  /** By Kineto's index. */
  readonly #deviceNames = new Map<string, string>();
  readonly #names = new Map<string, string>();
  /** The processes that onetrace or the OpenCL Intercept Layer wrote. */
  readonly #withoutCategories = new Set<string>();
  readonly #latestUs = new Map<string, number>();

  static async of(head: string, list: RegExp, events: JsonObjects): Promise<TraceSurvey> {
    const survey = new TraceSurvey();
    await events.forEach(new Warnings(), (shape) => survey.#readerOf(shape));
    const earliestUs = survey.#earliestUs === Infinity ? 0 : survey.#earliestUs;
    survey.#zeroUs = survey.#hasEmptyAtZero && earliestUs <= LATE_START_US ? Math.min(0, earliestUs) : earliestUs;
    const [properties = ''] =
      DEVICE_PROPERTIES.exec(head.slice(0, head.search(list))) ?? DEVICE_PROPERTIES.exec(events.tail) ?? [];
    for (const [text] of properties.matchAll(/\{[^{}]*\}/g)) {
      const { id, name } = attempt(() => JSON.parse(text) as JsonObject) ?? {};
      if (id !== undefined && textIn(name)) survey.#deviceNames.set(textIn(id), textIn(name).slice(0, 200));
    }
    // Older versions of Kineto write these last.
    const ends = head + events.tail;
    const [base, rank] = [BASE_TIME, RANK].map((pattern) => pattern.exec(ends)?.[1]);
    if (base) survey.#baseNs = BigInt(base);
    if (rank) survey.#rank = Number(rank);
    return survey;
  }

  /** Where a time of the file lies on the axis. */
  place(us: number): number {
    return Math.round((us - this.#zeroUs) * 1000);
  }

  /** The calendar time of the axis' zero. */
  get wallNs(): bigint | null {
    const us = this.#zeroUs;
    const baseNs = us > EARLIEST_EPOCH_US ? 0n : this.#baseNs;
    return baseNs === undefined ? null : baseNs + BigInt(Math.trunc(us)) * 1000n + BigInt(Math.round((us % 1) * 1000));
  }

  lostTiming(ts: number, dur: number): boolean {
    return ts === 0 && dur === 0 && this.#zeroUs > LATE_START_US;
  }

  /** Two ranks of one job may have the same name, so the number stays in it. */
  process({ pid }: JsonObject): string {
    const [name, label] = ['process_name', 'process_labels'].map((key) => this.#names.get(`${key} ${textIn(pid)}`));
    if (label && /^[A-Z]+ \d+$/.test(label)) return label;
    return name ? `${name} (${textIn(pid)})` : `Process ${textIn(pid)}`;
  }

  /** The model of the GPU that an event ran on, where the file says. */
  deviceName(event: JsonObject): string | undefined {
    const [, model, index, ofQueue] =
      DEVICE_IN_NAME.exec(this.process(event)) ?? DEVICE_IN_NAME.exec(this.threadName(event) ?? '') ?? [];
    return ofQueue ?? (model ? model + index : this.#deviceNames.get(textIn(event.pid)));
  }

  rank(event: JsonObject): number | undefined {
    const named = /^RANK (\d{1,9}) /.exec(this.process(event));
    return named ? Number(named[1]) : this.#rank;
  }

  /** Whether onetrace or the Intercept Layer wrote it, which give a call and its work the same `args.id`. */
  linksById({ pid }: JsonObject): boolean {
    return this.#withoutCategories.has(textIn(pid));
  }

  /** The process of a trace by unitrace, if it has no rank to go by. */
  get firstHost(): string {
    return [...this.#names].find(([, name]) => name.startsWith('HOST<'))?.[0].split(' ')[1] ?? '';
  }

  threadName({ pid, tid }: JsonObject): string | undefined {
    return this.#names.get(`thread_name ${textIn(pid)}/${textIn(tid)}`);
  }

  /** Tools that write no categories put the device's work on threads that stand for a queue or a kernel. */
  isOnQueue(event: JsonObject): boolean {
    if (event.cat !== undefined || /^\d+$/.test(textIn(event.tid))) return false;
    return this.#withoutCategories.has(textIn(event.pid)) || /^(IOQ|OOQ) /.test(this.threadName(event) ?? '');
  }

  #readerOf(shape: Shape): ShapeReader | undefined {
    const phase = textIn(shape.object.ph);
    if (phase === 'M') return (tape, from) => this.#readMetadata(shape.filled(tape, from));
    const isOrdered = phases.ordered.test(phase);
    const isRead = phase === 'X' || isOrdered || shape.object.name === '[memory]';
    if (!isRead || isKinetoCounters(shape.object)) return undefined;
    return this.#timeReader(shape.field('ts'), shape.field('dur'), isOrdered ? shape : undefined);
  }

  #timeReader(ts: Field, dur: Field, ordered: Shape | undefined): ShapeReader {
    return (tape, from) => {
      const us = valueOf(ts, tape, from);
      if (!(Math.abs(us) < Number.MAX_SAFE_INTEGER)) return;
      if (us === 0 && valueOf(dur, tape, from) === 0) this.#hasEmptyAtZero = true;
      else if (us < this.#earliestUs) this.#earliestUs = us;
      if (ordered && !this.unsorted) this.#checkOrder(orderKey(ordered.filled(tape, from)), us);
    };
  }

  #checkOrder(key: string, us: number): void {
    // Past so many ids, sorting takes no more memory than finding out whether it is needed.
    this.unsorted = us < (this.#latestUs.get(key) ?? us) || this.#latestUs.size > importLimits.threads;
    this.#latestUs.set(key, us);
  }

  #readMetadata({ name, pid, tid, args }: JsonObject): void {
    if (name === 'start_time' || name === 'clintercept_start_time') this.#withoutCategories.add(textIn(pid));
    const given = isObject(args) ? textIn(args.name ?? args.labels).trim() : '';
    const of = name === 'thread_name' ? `${textIn(pid)}/${textIn(tid)}` : textIn(pid);
    if (given) this.#names.set(`${textIn(name)} ${of}`, given);
    refuseAbove(this.#names.size, importLimits.names, 'processes and threads');
  }
}
