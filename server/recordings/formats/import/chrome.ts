// The Trace Event format, as unitrace, onetrace, the OpenCL Intercept Layer and PyTorch write it. Times are in µs.
import { LRUCache } from 'lru-cache';
import { importLimits } from '../../../../shared/base/limits.ts';
import type { Span, SpanKind, SpanRole } from '../../../../shared/model/sink.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { refuseAbove } from '../limits.ts';
import { forEachObject, isObject, numberIn, textIn, type JsonObject } from '../text/json-objects.ts';
import { ROLE_EVENT } from '../own-trace.ts';
import { Correlations, copyDetails, hostRole } from './chrome-meaning.ts';
import { OwnEvents } from './chrome-own.ts';
import { TraceSurvey, orderKey, phases } from './chrome-survey.ts';
import { kindOfCommand, splitTile } from './columns.ts';
import type { Format } from './format.ts';
import { GrowingTable, type NamedValue } from './growing-table.ts';
import { KinetoCounters, isKinetoCounters } from './kineto.ts';
import { LaunchParts } from './launch-parts.ts';
import type { ImportTarget } from './target.ts';

const NAMED_LIST = /"traceEvents"\s*:\s*\[/;
const BARE_LIST = /^[ \t]*\[(?=\s*\{)/m;
const MAX_DETAILS = 64;
/** Tools can give a launch three events, of which only the last is its time on the device. */
const STAGE = / \((?:(Queued|Appended|Submitted)|Executed|Execution)\)$/;
const LAUNCH_CALL = /^\w*(LaunchKernel|KernelLaunch|EnqueueNDRangeKernel)/;

function detailsIn(args: unknown): Span['details'] {
  if (!isObject(args)) return undefined;
  let details: Span['details'];
  let count = 0;
  for (const key in args) {
    const value = args[key];
    if (value === null) continue;
    if (++count > MAX_DETAILS) break;
    (details ??= {})[key] = typeof value === 'object' ? JSON.stringify(value) : (value as string | number | boolean);
  }
  return details;
}

/** A counter's value holds from its event until the next, or the end of the trace. */
interface Counter {
  table: GrowingTable;
  startNs: number;
  values: NamedValue[];
}

interface Track extends Pick<Span, 'device' | 'deviceName' | 'rank'> {
  lane: string;
  /** Where the ids of its device work count from the start, should no flow say so. */
  scope: string;
}

type Meaning = { kind: SpanKind; role?: SpanRole; details?: Span['details'] };

/** Kineto's flows only repeat the correlations of the events that they join, and are a third of its events. */
const isNoKinetoFlow = (text: string): boolean => text.length > 300 || !/"cat": ?"ac2g"/.test(text);

class TraceReader {
  readonly #target: ImportTarget;
  readonly #survey: TraceSurvey;
  readonly #zeroUs: number;
  readonly #kineto: KinetoCounters;
  readonly #parts: LaunchParts;
  readonly #tracks = new Map<string, Track>();
  readonly #meanings = new LRUCache<string, Meaning>({
    maxSize: 2 ** 22,
    sizeCalculation: (_, key) => key.length + 64,
  });
  readonly #correlations = new Correlations();
  /** The latest span. unitrace writes its flow right after it, so it is held back until the next. */
  #held?: { span: Span<number>; event: JsonObject; isPart: boolean; hasFlow: boolean };
  readonly #begun = new Map<string, JsonObject[]>();
  readonly #counters = new Map<string, Counter>();
  readonly #toSort: JsonObject[] = [];
  readonly #counts = { unfinished: 0, untimed: 0, launchCalls: 0, onDevice: 0 };
  #latestNs = 0;

  constructor(target: ImportTarget, survey: TraceSurvey) {
    this.#target = target;
    this.#survey = survey;
    this.#zeroUs = survey.zeroUs;
    this.#kineto = new KinetoCounters(target);
    this.#parts = new LaunchParts(target);
    target.start(survey.wallNs);
  }

  read(event: JsonObject): void {
    if (event.ph === 'X' && this.#survey.lostTiming(event)) {
      this.#counts.untimed++;
    } else if (isKinetoCounters(event)) {
      this.#kineto.read(event, this.#survey.process(event), this.#timeOf(event), this.#lengthOf(event));
    } else if (event.ph === 'X') {
      this.#addSpan(event, this.#timeOf(event) + this.#lengthOf(event));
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
      this.#take(event, this.#survey.unsorted);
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
    const { unfinished, untimed, launchCalls, onDevice } = this.#counts;
    if (unfinished > 0) warnings.add('unfinished', `Events that begin and never end were left out: ${unfinished}.`);
    if (untimed > 0)
      warnings.add('untimed', `Events with no time, as their timing was lost, were left out: ${untimed}.`);
    if (launchCalls > 0 && onDevice === 0 && !this.#kineto.hasRanges) {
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

  #trackOf(event: JsonObject): Track {
    return remember(this.#tracks, `${textIn(event.pid)}/${textIn(event.tid)}`, () => {
      refuseAbove(this.#tracks.size + 1, importLimits.names, 'processes and threads');
      const survey = this.#survey;
      const [deviceName, rank] = [survey.deviceName(event), survey.rank(event)];
      const lane = survey.threadName(event) ?? `Thread ${textIn(event.tid)}`;
      return {
        // The Intercept Layer files queues under the host's process.
        device: deviceName && survey.linksById(event) ? deviceName : survey.process(event),
        deviceName,
        rank,
        lane,
        scope:
          event.cat === 'gpu_op' ? `${lane.includes(' CL ') ? 'CL_' : ''}Flow_H2D_${rank ?? survey.firstHost}` : '',
      };
    });
  }

  #meaningOf(category: string, name: string, onDevice: boolean, isKineto: boolean): Meaning {
    const key = `${Number(onDevice)}${Number(isKineto)}${category} ${name}`;
    let meaning = this.#meanings.get(key);
    if (meaning) return meaning;
    const isCommand = onDevice || /^(gpu_op|kernel)$/i.test(category);
    const isCopy = /^(gpu_)?mem(cpy|set)$/i.test(category);
    const kind = isCopy ? 'copy' : category === 'cuda_sync' ? 'sync' : isCommand ? kindOfCommand(name) : 'host';
    const role = kind === 'host' ? hostRole(category, name, isKineto) : undefined;
    meaning = { kind, role, details: kind === 'copy' ? copyDetails(name) : undefined };
    this.#meanings.set(key, meaning);
    return meaning;
  }

  #correlationOf(event: JsonObject, args: JsonObject, { scope }: Track): number | undefined {
    if (args.correlation !== undefined) {
      const id = numberIn(args.correlation);
      return Number.isSafeInteger(id) && id > 0 ? id : undefined;
    }
    if (args.id === undefined) return undefined;
    if (this.#survey.linksById(event)) return this.#correlations.of(textIn(event.pid), args.id);
    return scope ? this.#correlations.of(scope, args.id) : undefined;
  }

  #addSpan(event: JsonObject, endNs: number): void {
    const onQueue = this.#survey.isOnQueue(event);
    const stage = onQueue ? STAGE.exec(textIn(event.name)) : null;
    // With stages, each launch has a thread of its own, named by its number and then its queue.
    const track = this.#trackOf(stage ? { ...event, tid: textIn(event.tid).replace(/^[\d.]+\./, '') } : event);
    const { name, tile } = splitTile(textIn(event.name).slice(0, stage && !stage[1] ? stage.index : undefined));
    const args = isObject(event.args) ? event.args : {};
    const isWaitingStage = stage?.[1] !== undefined;
    const onDevice = onQueue || /^(RANK \d+ )?DEVICE/.test(track.device);
    const meaning: Meaning = isWaitingStage
      ? { kind: 'host' }
      : this.#meaningOf(textIn(event.cat), name, onDevice, 'External id' in args);
    const { kind, role } = meaning;
    if (kind !== 'host') this.#counts.onDevice++;
    else if (this.#counts.launchCalls === 0 && LAUNCH_CALL.test(name)) this.#counts.launchCalls++;
    if (endNs > this.#latestNs) this.#latestNs = endNs;

    const details = detailsIn(event.args);
    const { device, deviceName, rank, lane } = track;
    const isPart = tile !== null && details?.id !== undefined;
    const span: Span<number> = {
      device,
      deviceName,
      rank,
      tile: isPart ? null : tile,
      kind,
      role,
      lane,
      name,
      startNs: this.#timeOf(event),
      endNs,
      provenance: 'imported',
      correlation: isWaitingStage ? undefined : this.#correlationOf(event, args, track),
      details: meaning.details ? { ...meaning.details, ...details } : details,
    };
    this.#release();
    this.#held = { span, event, isPart, hasFlow: false };
  }

  #bind(flow: JsonObject): void {
    const held = this.#held;
    if (!held || held.hasFlow || held.event.tid !== flow.tid || held.event.ts !== flow.ts) return;
    const correlation = this.#correlations.ofFlow(flow);
    if (correlation) [held.span.correlation, held.hasFlow] = [correlation, true];
  }

  #release(): void {
    if (!this.#held) return;
    const { span, isPart } = this.#held;
    if (isPart) this.#parts.add(`${span.device} ${span.details!.id}`, span);
    else this.#target.span(span);
    this.#held = undefined;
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
    this.#addSpan(begun, this.#timeOf(event));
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
    const survey = file.head.includes(`"${ROLE_EVENT}"`) ? new TraceSurvey() : await TraceSurvey.of(file, list);
    const [own, reader] = [new OwnEvents(target), new TraceReader(target, survey)];
    await forEachObject(file, target.warnings, (event) => own.read(event) || reader.read(event), {
      list,
      wanted: isNoKinetoFlow,
    });
    reader.finish();
    own.finish();
  },
};
