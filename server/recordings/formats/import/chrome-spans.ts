// The spans of another tool's Chrome trace. All that a shape of event means is worked out once, so that an event costs
// only the copying of its numbers.
import { fillDetails } from '../../../../shared/model/span-batch.ts';
import { Shape, valueOf, type Field, type ShapeReader } from '../text/json-shape.ts';
import { isObject, textIn, type JsonObject } from '../text/json-values.ts';
import { Correlations, correlationOf } from './chrome-meaning.ts';
import type { TraceSurvey } from './chrome-survey.ts';
import { EventTypes, MAX_DETAILS, type EventType } from './chrome-types.ts';
import { LaunchParts } from './launch-parts.ts';
import type { ImportTarget } from './target.ts';

const NO_TAPE = new Float64Array();

/** What gives a span its correlation. */
interface Link {
  base: number;
  id: Field;
}

/** How to make a span of each event of a shape. */
interface Plan {
  of: EventType;
  tid: unknown;
  ts: Field;
  link: Link | undefined;
  numbers: Field[];
}

/** The latest span. unitrace writes its flow right after it, so it is held back until the next. */
class Held {
  plan: Plan | undefined = undefined;
  ts = NaN;
  endNs = NaN;
  correlation = NaN;
  hasFlow = false;
  readonly numbers = new Float64Array(MAX_DETAILS);
}

export class TraceSpans {
  readonly types: EventTypes;
  /** How many were left out, as their timing was lost. */
  untimed = 0;
  latestNs = 0;
  readonly #target: ImportTarget;
  readonly #survey: TraceSurvey;
  readonly #parts: LaunchParts;
  readonly #correlations = new Correlations();
  readonly #held = new Held();

  constructor(target: ImportTarget, survey: TraceSurvey) {
    this.types = new EventTypes(survey);
    this.#target = target;
    this.#survey = survey;
    this.#parts = new LaunchParts(target);
  }

  /** For events that have their own length. */
  completeReader(shape: Shape): ShapeReader {
    const [ts, dur] = [shape.field('ts'), shape.field('dur')];
    // The plan is made at the first event that is timed, and then takes the place of the much larger shape.
    let plan: Plan | Shape = shape;
    return (tape, from) => {
      const us = valueOf(ts, tape, from);
      const lengthUs = valueOf(dur, tape, from);
      if (this.#survey.lostTiming(us, lengthUs)) return void this.untimed++;
      if (plan instanceof Shape) plan = this.#planOf(plan);
      this.#hold(plan, tape, from, this.#survey.place(us) + Math.round(lengthUs * 1000));
    };
  }

  /** For one that another event has ended. */
  add(begun: JsonObject, endNs: number): void {
    this.#hold(this.#planOf(new Shape(begun)), NO_TAPE, 0, endNs);
  }

  /** Undefined for flows that tie no launch to its work, and for Kineto's, which only repeat its correlations. */
  flowReader(shape: Shape): ShapeReader | undefined {
    const base = this.#correlations.baseOfFlow(shape.object);
    if (base === undefined) return undefined;
    const [held, { tid }, ts, id] = [this.#held, shape.object, shape.field('ts'), shape.field('id')];
    return (tape, from) => {
      if (!held.plan || held.hasFlow || held.plan.tid !== tid || held.ts !== valueOf(ts, tape, from)) return;
      const correlation = correlationOf(base, valueOf(id, tape, from));
      if (correlation === 0) return;
      held.correlation = correlation;
      held.hasFlow = true;
    };
  }

  finish(): void {
    this.#release();
    this.#parts.finish();
  }

  #planOf(shape: Shape): Plan {
    const { object } = shape;
    const of = this.types.of(object);
    const args = isObject(object.args) ? object.args : {};
    const numbers = of.numberKeys.map((key) => shape.field(key, args));
    const link = of.isWaitingStage ? undefined : this.#linkOf(shape, args, of.scope);
    return { of, tid: object.tid, ts: shape.field('ts'), link, numbers };
  }

  #linkOf(shape: Shape, args: JsonObject, deviceScope: string): Link | undefined {
    if (args.correlation !== undefined) return { base: 0, id: shape.field('correlation', args) };
    if (args.id === undefined) return undefined;
    const scope = this.#survey.linksById(shape.object) ? textIn(shape.object.pid) : deviceScope || undefined;
    return scope === undefined ? undefined : { base: this.#correlations.baseOf(scope), id: shape.field('id', args) };
  }

  #hold(plan: Plan, tape: Float64Array, from: number, endNs: number): void {
    this.#release();
    const held = this.#held;
    const { link, numbers } = plan;
    held.plan = plan;
    held.ts = valueOf(plan.ts, tape, from);
    held.endNs = endNs;
    held.correlation = link ? correlationOf(link.base, valueOf(link.id, tape, from)) : 0;
    held.hasFlow = false;
    for (let at = 0; at < numbers.length; at++) held.numbers[at] = valueOf(numbers[at], tape, from);
    if (endNs > this.latestNs) this.latestNs = endNs;
  }

  #release(): void {
    const { plan, ts, endNs, correlation, numbers } = this.#held;
    if (!plan) return;
    this.#held.plan = undefined;
    const { type, isPart } = plan.of;
    const startNs = this.#survey.place(ts);
    if (!isPart) return this.#target.typedSpan(type, startNs, endNs, correlation, numbers);
    const details = fillDetails(type.details, numbers, 0)!;
    const part = { ...type, startNs, endNs, correlation: correlation || undefined, details };
    this.#parts.add(`${type.device} ${details.id}`, part);
  }
}
