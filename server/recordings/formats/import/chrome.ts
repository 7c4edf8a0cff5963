// The Trace Event format, as unitrace, onetrace and PyTorch write it. Times in it are microseconds.
import { importLimits } from '../../../../shared/base/limits.ts';
import type { Span, SpanKind } from '../../../../shared/model/sink.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { refuseAbove } from '../limits.ts';
import { forEachObject, isObject, numberIn, textIn, type JsonObject } from '../text/json-objects.ts';
import { OwnEvents } from './chrome-own.ts';
import { kindOfCommand } from './columns.ts';
import type { Format } from './format.ts';
import { GrowingTable, type NamedValue } from './growing-table.ts';
import type { ImportTarget } from './target.ts';

const NAMED_LIST = /"traceEvents"\s*:\s*\[/;
const BARE_LIST = /^\s*\[\s*\{/;
/** Times after the year 2000 are taken to count from 1970, and earlier ones from boot. */
const EARLIEST_EPOCH_US = 946_684_800e6;
const MAX_DETAILS = 16;

function kindOf(category: string, name: string, process: string): SpanKind {
  if (/^(gpu_)?mem(cpy|set)$/i.test(category)) return 'copy';
  return /^(gpu_op|kernel)$/i.test(category) || process.startsWith('DEVICE') ? kindOfCommand(name) : 'host';
}

function detailsIn(args: unknown): Span['details'] {
  const simple = Object.entries(isObject(args) ? args : {}).filter(([, value]) => typeof value !== 'object');
  return simple.length > 0 ? (Object.fromEntries(simple.slice(0, MAX_DETAILS)) as Span['details']) : undefined;
}

/** A counter's value holds from its event until the next. */
interface Counter {
  table: GrowingTable;
  startNs: number;
  durationNs: number;
  values: NamedValue[];
}

class TraceReader {
  readonly #target: ImportTarget;
  readonly #own: OwnEvents;
  /** Of processes and threads. One that has been used stays, so that a track is not split by a late name. */
  readonly #names = new Map<string, string>();
  readonly #begun = new Map<string, JsonObject[]>();
  readonly #counters = new Map<string, Counter>();
  #unfinished = 0;
  #originUs?: number;

  constructor(target: ImportTarget) {
    this.#target = target;
    this.#own = new OwnEvents(target);
  }

  read(event: JsonObject): void {
    if (this.#own.read(event)) return;
    const { ph: phase } = event;
    if (phase === 'M') this.#readName(event);
    else if (phase === 'X') this.#addSpan(event, this.#timeOf(event) + Math.round(numberIn(event.dur) * 1000));
    else if (phase === 'B' || phase === 'b') this.#begin(event);
    else if (phase === 'E' || phase === 'e') this.#end(event);
    else if (phase === 'C') this.#count(event);
  }

  finish(): void {
    for (const { table, startNs, durationNs, values } of this.#counters.values())
      table.add(startNs + durationNs, durationNs, values);
    this.#own.finish();
    if (this.#unfinished > 0) {
      this.#target.warnings.add('unfinished', `Events that begin and never end were left out: ${this.#unfinished}.`);
    }
  }

  #timeOf({ ts }: JsonObject): number {
    const us = numberIn(ts);
    if (this.#originUs === undefined && Math.abs(us) < Number.MAX_SAFE_INTEGER) {
      this.#originUs = Math.floor(us);
      this.#target.start(us > EARLIEST_EPOCH_US ? BigInt(this.#originUs) * 1000n : null);
    }
    return Math.round((us - (this.#originUs ?? NaN)) * 1000);
  }

  #name(key: string, otherwise: string): string {
    const name = remember(this.#names, key, () => otherwise);
    refuseAbove(this.#names.size, importLimits.names, 'processes and threads');
    return name;
  }

  #readName({ name, pid, tid, args }: JsonObject): void {
    const given = textIn(isObject(args) && args.name);
    // Two ranks of one job may have the same name, so the number stays in it.
    if (given && name === 'process_name') this.#name(textIn(pid), `${given} (${textIn(pid)})`);
    if (given && name === 'thread_name') this.#name(`${textIn(pid)}/${textIn(tid)}`, given);
  }

  #process({ pid }: JsonObject): string {
    return this.#name(textIn(pid), `Process ${textIn(pid)}`);
  }

  #addSpan(event: JsonObject, endNs: number): void {
    const device = this.#process(event);
    const name = textIn(event.name);
    const kind = kindOf(textIn(event.cat), name, device);
    this.#target.span({
      device,
      tile: null,
      kind,
      lane: this.#name(`${textIn(event.pid)}/${textIn(event.tid)}`, `Thread ${textIn(event.tid)}`),
      name,
      startNs: this.#timeOf(event),
      endNs,
      provenance: 'imported',
      details: detailsIn(event.args),
    });
  }

  /** Begin and end events pair up on a thread, or if they are asynchronous, under an id. */
  static #pairKey({ ph, pid, tid, cat, id }: JsonObject): string {
    return (ph === 'B' || ph === 'E' ? [pid, tid] : [pid, cat, id]).map(textIn).join('/');
  }

  #begin(event: JsonObject): void {
    refuseAbove(++this.#unfinished, importLimits.names, 'events that have begun and not ended');
    this.#timeOf(event);
    remember(this.#begun, TraceReader.#pairKey(event), () => []).push(event);
  }

  #end(event: JsonObject): void {
    const key = TraceReader.#pairKey(event);
    const stack = this.#begun.get(key);
    if (!stack) return this.#target.warnings.add('unbegun', 'An event that ends and never began was left out.');
    this.#unfinished--;
    this.#addSpan(stack.pop()!, this.#timeOf(event));
    if (stack.length === 0) this.#begun.delete(key);
  }

  #count(event: JsonObject): void {
    const device = this.#process(event);
    const group = [event.name, event.id].map(textIn).join(' ').trim();
    const startNs = this.#timeOf(event);
    const entries = Object.entries(isObject(event.args) ? event.args : {});
    const values = entries.map(([key, value]): NamedValue => {
      return {
        name: key === 'value' ? group : `${group} ${key}`,
        unit: '',
        aggregation: 'mean',
        value: numberIn(value),
      };
    });
    const key = `${device}/${group}`;
    const last = this.#counters.get(key);
    const durationNs = last && startNs > last.startNs ? startNs - last.startNs : 0;
    last?.table.add(last.startNs + durationNs, durationNs, last.values);
    const place = { device, deviceName: device, tile: null, provenance: 'imported' } as const;
    const table = last?.table ?? new GrowingTable(this.#target, { ...place, group, kind: 'counters', periodNs: null });
    this.#counters.set(key, { table, startNs, durationNs, values });
    refuseAbove(this.#counters.size, importLimits.series, 'series');
  }
}

export const chrome: Format = {
  id: 'chrome',
  title: 'Chrome trace',
  expects: 'JSON with traceEvents, or a list of events',
  detect: (head) => NAMED_LIST.test(head) || (BARE_LIST.test(head) && /"ph"\s*:/.test(head)),
  async read(file, target) {
    const reader = new TraceReader(target);
    const list = NAMED_LIST.test(file.head) ? NAMED_LIST : /\[/;
    await forEachObject(file, target.warnings, (event) => reader.read(event), list);
    reader.finish();
  },
};
