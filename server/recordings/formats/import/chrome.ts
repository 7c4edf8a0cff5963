// The Trace Event format, as unitrace, onetrace, the OpenCL Intercept Layer and PyTorch write it. Times are in µs.
import { importLimits } from '../../../../shared/base/limits.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { refuseAbove } from '../limits.ts';
import { JsonObjects } from '../text/json-objects.ts';
import { copyOf, type Shape, type ShapeReader } from '../text/json-shape.ts';
import { isObject, numberIn, textIn, type JsonObject } from '../text/json-values.ts';
import { ROLE_EVENT } from '../own-trace.ts';
import { TraceCounters } from './chrome-counters.ts';
import { OwnEvents } from './chrome-own.ts';
import { TraceSpans } from './chrome-spans.ts';
import { TraceSurvey, orderKey, phases } from './chrome-survey.ts';
import type { Format } from './format.ts';
import { KinetoCounters, isKinetoCounters } from './kineto.ts';
import type { ImportTarget } from './target.ts';

const NAMED_LIST = /"traceEvents"\s*:\s*\[/;
const BARE_LIST = /^[ \t]*\[(?=\s*\{)/m;

class TraceReader {
  readonly #target: ImportTarget;
  readonly #survey: TraceSurvey;
  readonly #kineto: KinetoCounters;
  readonly #spans: TraceSpans;
  readonly #begun = new Map<string, JsonObject[]>();
  readonly #counters: TraceCounters;
  readonly #toSort: JsonObject[] = [];
  #unfinished = 0;

  constructor(target: ImportTarget, survey: TraceSurvey) {
    this.#target = target;
    this.#survey = survey;
    this.#spans = new TraceSpans(target, survey);
    this.#counters = new TraceCounters(target, survey);
    this.#kineto = new KinetoCounters(target);
    target.start(survey.wallNs);
  }

  readerOf(shape: Shape): ShapeReader | undefined {
    const { ph, name, args } = shape.object;
    if (isKinetoCounters(shape.object)) return (tape, from) => this.#readKineto(shape.filled(tape, from));
    if (ph === 'X') return this.#spans.completeReader(shape);
    if (ph === 's' || ph === 't') return this.#spans.flowReader(shape);
    if (name === '[memory]' && isObject(args)) return this.#counters.memoryReader(shape, args);
    if (ph === 'C') return this.#counters.counterReader(shape);
    if (!phases.ordered.test(textIn(ph))) return undefined;
    return (tape, from) => this.#take(copyOf(shape.filled(tape, from)), this.#survey.unsorted);
  }

  finish(): void {
    const timed = this.#toSort.map((event) => ({ event, us: numberIn(event.ts) || 0 }));
    for (const { event } of timed.sort((a, b) => a.us - b.us)) this.#take(event, false);
    const { latestNs, untimed, types } = this.#spans;
    this.#counters.finish(latestNs);
    this.#spans.finish();
    const [{ warnings }, unfinished] = [this.#target, this.#unfinished];
    if (unfinished > 0) warnings.add('unfinished', `Events that begin and never end were left out: ${unfinished}.`);
    if (untimed > 0)
      warnings.add('untimed', `Events with no time, as their timing was lost, were left out: ${untimed}.`);
    if (types.hasLaunchCalls && !types.hasDeviceWork && !this.#kineto.hasRanges) {
      const fix = 'Trace the device too: in PyTorch, add ProfilerActivity.XPU or CUDA';
      warnings.add(
        'host only',
        `The trace has launch calls but no timed device events, so no kernels are shown. ${fix}.`,
      );
    }
  }

  #readKineto(event: JsonObject): void {
    const lengthUs = numberIn(event.dur);
    if (event.ph === 'X' && this.#survey.lostTiming(numberIn(event.ts), lengthUs)) this.#spans.untimed++;
    else this.#kineto.read(event, this.#survey.process(event), this.#timeOf(event), Math.round(lengthUs * 1000));
  }

  #take(event: JsonObject, later: boolean): void {
    if (later) refuseAbove(this.#toSort.push(event), importLimits.threads, 'events out of order');
    else if (phases.begin.test(textIn(event.ph))) this.#begin(event);
    else this.#end(event);
  }

  #timeOf({ ts }: JsonObject): number {
    return this.#survey.place(numberIn(ts));
  }

  #begin(event: JsonObject): void {
    refuseAbove(++this.#unfinished, importLimits.names, 'events that have begun and not ended');
    remember(this.#begun, orderKey(event), () => []).push(event);
  }

  /** Events nest on a thread, but those under one id may overlap, and are told apart by their names. */
  #end(event: JsonObject): void {
    const key = orderKey(event);
    const open = this.#begun.get(key);
    if (!open) return this.#target.warnings.add('unbegun', 'An event that ends and never began was left out.');
    const [begun] = open.splice(event.name ? open.findLastIndex(({ name }) => name === event.name) : -1, 1);
    this.#unfinished--;
    this.#spans.add(begun, this.#timeOf(event));
    if (open.length === 0) this.#begun.delete(key);
  }
}

async function readEvents(events: JsonObjects, survey: TraceSurvey, target: ImportTarget): Promise<void> {
  const [own, reader] = [new OwnEvents(target), new TraceReader(target, survey)];
  await events.forEach(target.warnings, (shape) => (own.has(shape.object) ? own : reader).readerOf(shape));
  reader.finish();
  own.finish();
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
    const events = new JsonObjects(file, { list, findsShapes: true, remembers: !isOwn });
    try {
      await readEvents(events, isOwn ? new TraceSurvey() : await TraceSurvey.of(file.head, list, events), target);
    } finally {
      events.close();
    }
  },
};
