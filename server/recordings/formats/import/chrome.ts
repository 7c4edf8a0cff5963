// The Trace Event format, as unitrace, onetrace, the OpenCL Intercept Layer and PyTorch write it. Times are in µs.
import { importLimits } from '../../../../shared/base/limits.ts';
import type { Span, SpanKind } from '../../../../shared/model/sink.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { refuseAbove } from '../limits.ts';
import { forEachObject, isObject, numberIn, textIn, type JsonObject } from '../text/json-objects.ts';
import { ROLE_EVENT } from '../own-trace.ts';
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
  const keys = Object.keys(args)
    .filter((key) => args[key] !== null)
    .slice(0, MAX_DETAILS);
  const details: JsonObject = {};
  for (const key of keys) details[key] = typeof args[key] === 'object' ? JSON.stringify(args[key]) : args[key];
  return keys.length > 0 ? (details as Span['details']) : undefined;
}

/** A counter's value holds from its event until the next, or the end of the trace. */
interface Counter {
  table: GrowingTable;
  startNs: number;
  values: NamedValue[];
}

class TraceReader {
  readonly #target: ImportTarget;
  readonly #survey: TraceSurvey;
  readonly #zeroUs: number;
  readonly #kineto: KinetoCounters;
  readonly #parts: LaunchParts;
  readonly #tracks = new Map<string, { device: string; lane: string }>();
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

  #trackOf(event: JsonObject): { device: string; lane: string } {
    return remember(this.#tracks, `${textIn(event.pid)}/${textIn(event.tid)}`, () => {
      refuseAbove(this.#tracks.size + 1, importLimits.names, 'processes and threads');
      return {
        device: this.#survey.process(event),
        lane: this.#survey.threadName(event) ?? `Thread ${textIn(event.tid)}`,
      };
    });
  }

  #addSpan(event: JsonObject, endNs: number): void {
    const onQueue = this.#survey.isOnQueue(event);
    const stage = onQueue ? STAGE.exec(textIn(event.name)) : null;
    // With stages, each launch has a thread of its own, named by its number and then its queue.
    const track = this.#trackOf(stage ? { ...event, tid: textIn(event.tid).replace(/^[\d.]+\./, '') } : event);
    const { name, tile } = splitTile(textIn(event.name).slice(0, stage && !stage[1] ? stage.index : undefined));
    const category = textIn(event.cat);
    const onDevice = onQueue
      ? !stage?.[1]
      : /^(gpu_op|kernel)$/i.test(category) || /^(RANK \d+ )?DEVICE/.test(track.device);
    const kind: SpanKind = /^(gpu_)?mem(cpy|set)$/i.test(category) ? 'copy' : onDevice ? kindOfCommand(name) : 'host';
    if (kind !== 'host') this.#counts.onDevice++;
    else if (this.#counts.launchCalls === 0 && LAUNCH_CALL.test(name)) this.#counts.launchCalls++;
    if (endNs > this.#latestNs) this.#latestNs = endNs;

    const details = detailsIn(event.args);
    const { device, lane } = track;
    const isPart = tile !== null && details?.id !== undefined;
    const span: Span<number> = {
      device,
      tile: isPart ? null : tile,
      kind,
      lane,
      name,
      startNs: this.#timeOf(event),
      endNs,
      provenance: 'imported',
      details,
    };
    if (isPart) this.#parts.add(`${device} ${details.id}`, span);
    else this.#target.span(span);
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
    await forEachObject(file, target.warnings, (event) => own.read(event) || reader.read(event), { list });
    reader.finish();
    own.finish();
  },
};
