// The Trace Event format, as unitrace, onetrace, the OpenCL Intercept Layer and PyTorch write it. Times are in µs.
import { importLimits } from '../../../../shared/base/limits.ts';
import { fillDetails } from '../../../../shared/model/span-batch.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { refuseAbove } from '../limits.ts';
import { JsonObjects, copyOf, isObject, numberIn, textIn, type JsonObject } from '../text/json-objects.ts';
import { ROLE_EVENT } from '../own-trace.ts';
import { Correlations } from './chrome-meaning.ts';
import { OwnEvents } from './chrome-own.ts';
import { TraceSurvey, orderKey, phases } from './chrome-survey.ts';
import { EventTypes, MAX_DETAILS, type EventType } from './chrome-types.ts';
import type { Format } from './format.ts';
import { GrowingTable, type NamedValue } from './growing-table.ts';
import { KinetoCounters, isKinetoCounters } from './kineto.ts';
import { LaunchParts } from './launch-parts.ts';
import type { ImportTarget } from './target.ts';

const NAMED_LIST = /"traceEvents"\s*:\s*\[/;
const BARE_LIST = /^[ \t]*\[(?=\s*\{)/m;

/** A counter's value holds from its event until the next, or the end of the trace. */
interface Counter {
  table: GrowingTable;
  startNs: number;
  values: NamedValue[];
}

/** The latest span. unitrace writes its flow right after it, so it is held back until the next. */
interface Held {
  of: EventType;
  startNs: number;
  endNs: number;
  correlation?: number;
  tid: unknown;
  ts: unknown;
  hasFlow: boolean;
}

/** Kineto's flows only repeat the correlations of the events that they join, and are a third of its events. */
const isNoKinetoFlow = (text: string): boolean => text.length > 300 || !/"cat": ?"ac2g"/.test(text);

class TraceReader {
  readonly #target: ImportTarget;
  readonly #survey: TraceSurvey;
  readonly #zeroUs: number;
  readonly #kineto: KinetoCounters;
  readonly #parts: LaunchParts;
  readonly #types: EventTypes;
  readonly #correlations = new Correlations();
  #held?: Held;
  readonly #heldNumbers = new Float64Array(MAX_DETAILS);
  readonly #begun = new Map<string, JsonObject[]>();
  readonly #counters = new Map<string, Counter>();
  readonly #toSort: JsonObject[] = [];
  readonly #counts = { unfinished: 0, untimed: 0 };
  #latestNs = 0;

  constructor(target: ImportTarget, survey: TraceSurvey) {
    this.#target = target;
    this.#survey = survey;
    this.#zeroUs = survey.zeroUs;
    this.#types = new EventTypes(survey);
    this.#kineto = new KinetoCounters(target);
    this.#parts = new LaunchParts(target);
    target.start(survey.wallNs);
  }

  read(event: JsonObject, isReused: boolean): void {
    if (event.ph === 'X' && this.#survey.lostTiming(event)) {
      this.#counts.untimed++;
    } else if (isKinetoCounters(event)) {
      this.#kineto.read(event, this.#survey.process(event), this.#timeOf(event), this.#lengthOf(event));
    } else if (event.ph === 'X') {
      this.#addSpan(event, this.#timeOf(event) + this.#lengthOf(event), isReused);
    } else if (event.ph === 's' || event.ph === 't') {
      this.#bind(event);
    } else if (event.name === '[memory]' && isObject(event.args)) {
      const { 'Total Allocated': allocated, 'Total Reserved': reserved, 'Device Id': device } = event.args;
      const id = numberIn(device) >= 0 ? `of device ${textIn(device)}` : '';
      this.#take(
        { ...event, ph: 'C', name: 'Memory', id, args: { allocated, ...(reserved !== undefined && { reserved }) } },
        true,
      );
    } else if (phases.ordered.test(textIn(event.ph))) {
      this.#take(isReused ? copyOf(event) : event, this.#survey.unsorted);
    }
  }

  finish(): void {
    const timed = this.#toSort.map((event) => ({ event, us: numberIn(event.ts) || 0 }));
    for (const { event } of timed.sort((a, b) => a.us - b.us)) this.#take(event, false);
    for (const { table, startNs, values } of this.#counters.values())
      table.add(this.#latestNs, this.#latestNs - startNs, values);
    this.#release();
    this.#parts.finish();
    const { warnings } = this.#target;
    const { unfinished, untimed } = this.#counts;
    if (unfinished > 0) warnings.add('unfinished', `Events that begin and never end were left out: ${unfinished}.`);
    if (untimed > 0)
      warnings.add('untimed', `Events with no time, as their timing was lost, were left out: ${untimed}.`);
    if (this.#types.hasLaunchCalls && !this.#types.hasDeviceWork && !this.#kineto.hasRanges) {
      const fix = 'Trace the device too: in PyTorch, add ProfilerActivity.XPU or CUDA';
      warnings.add(
        'host only',
        `The trace has launch calls but no timed device events, so no kernels are shown. ${fix}.`,
      );
    }
  }

  #take(event: JsonObject, later: boolean): void {
    if (later) refuseAbove(this.#toSort.push(event), importLimits.threads, 'events out of order');
    else if (event.ph === 'C') this.#count(event);
    else if (phases.begin.test(textIn(event.ph))) this.#begin(event);
    else this.#end(event);
  }

  #timeOf({ ts }: JsonObject): number {
    return Math.round((numberIn(ts) - this.#zeroUs) * 1000);
  }

  #lengthOf({ dur }: JsonObject): number {
    return Math.round(numberIn(dur) * 1000);
  }

  #correlationOf(event: JsonObject, { scope, isWaitingStage }: EventType): number | undefined {
    const { args } = event;
    if (isWaitingStage || !isObject(args)) return undefined;
    if (args.correlation !== undefined) {
      const id = numberIn(args.correlation);
      return Number.isSafeInteger(id) && id > 0 ? id : undefined;
    }
    if (args.id === undefined) return undefined;
    if (this.#survey.linksById(event)) return this.#correlations.of(textIn(event.pid), args.id);
    return scope ? this.#correlations.of(scope, args.id) : undefined;
  }

  #addSpan(event: JsonObject, endNs: number, isReused: boolean): void {
    const of = this.#types.of(event, isReused);
    const startNs = this.#timeOf(event);
    const correlation = this.#correlationOf(event, of);
    if (endNs > this.#latestNs) this.#latestNs = endNs;
    this.#release();
    const args = event.args as Record<string, number>;
    for (let at = 0; at < of.numberKeys.length; at++) this.#heldNumbers[at] = args[of.numberKeys[at]];
    this.#held = { of, startNs, endNs, correlation, tid: event.tid, ts: event.ts, hasFlow: false };
  }

  #bind(flow: JsonObject): void {
    const held = this.#held;
    if (!held || held.hasFlow || held.tid !== flow.tid || held.ts !== flow.ts) return;
    const correlation = this.#correlations.ofFlow(flow);
    if (correlation) [held.correlation, held.hasFlow] = [correlation, true];
  }

  #release(): void {
    if (!this.#held) return;
    const { of, startNs, endNs, correlation } = this.#held;
    const numbers = this.#heldNumbers;
    this.#held = undefined;
    if (!of.isPart) return this.#target.typedSpan(of.type, startNs, endNs, correlation, numbers);
    const details = fillDetails(of.type.details, numbers, 0)!;
    this.#parts.add(`${of.type.device} ${details.id}`, { ...of.type, startNs, endNs, correlation, details });
  }

  #begin(event: JsonObject): void {
    refuseAbove(++this.#counts.unfinished, importLimits.names, 'events that have begun and not ended');
    remember(this.#begun, orderKey(event), () => []).push(event);
  }

  /** Events nest on a thread, but those under one id may overlap, and are told apart by their names. */
  #end(event: JsonObject): void {
    const key = orderKey(event);
    const open = this.#begun.get(key);
    if (!open) return this.#target.warnings.add('unbegun', 'An event that ends and never began was left out.');
    const [begun] = open.splice(event.name ? open.findLastIndex(({ name }) => name === event.name) : -1, 1);
    this.#counts.unfinished--;
    this.#addSpan(begun, this.#timeOf(event), false);
    if (open.length === 0) this.#begun.delete(key);
  }

  #count(event: JsonObject): void {
    const device = this.#survey.process(event);
    const group = [event.name, event.id].map(textIn).join(' ').trim();
    const startNs = this.#timeOf(event);
    if (startNs > this.#latestNs) this.#latestNs = startNs;
    const entries = Object.entries(isObject(event.args) ? event.args : {});
    const values = entries.map(([key, value]): NamedValue => {
      const name = key === 'value' ? group : `${group} ${key}`;
      return {
        name,
        unit: event.cat === 'cpu_instant_event' ? 'bytes' : '',
        aggregation: 'mean',
        value: numberIn(value),
      };
    });
    const key = `${device}/${group}`;
    const last = this.#counters.get(key);
    last?.table.add(startNs, startNs - last.startNs, last.values);
    const place = { device, deviceName: device, tile: null, provenance: 'imported' } as const;
    const table = last?.table ?? new GrowingTable(this.#target, { ...place, group, kind: 'counters', periodNs: null });
    this.#counters.set(key, { table, startNs, values });
    refuseAbove(this.#counters.size, importLimits.series, 'series');
  }
}

export const chrome: Format = {
  id: 'chrome',
  title: 'Chrome trace',
  expects: 'JSON with traceEvents, or a list of events',
  hasAxis: true,
  detect: (head) => NAMED_LIST.test(head) || (BARE_LIST.test(head) && /"ph"\s*:/.test(head)),
  async read(file, target) {
    const list = NAMED_LIST.test(file.head) ? NAMED_LIST : BARE_LIST;
    // Our own exports are in order and start at zero, so they need no survey.
    const isOwn = file.head.includes(`"${ROLE_EVENT}"`);
    const events = new JsonObjects(file, { list, reuses: true, remembers: !isOwn });
    const survey = isOwn ? new TraceSurvey() : await TraceSurvey.of(file.head, list, events);
    const [own, reader] = [new OwnEvents(target), new TraceReader(target, survey)];
    const visit = (event: JsonObject, isReused: boolean): void =>
      void (own.read(event) || reader.read(event, isReused));
    await events.forEach(target.warnings, visit, { wanted: isNoKinetoFlow });
    reader.finish();
    own.finish();
  },
};
