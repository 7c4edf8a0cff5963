// The counters of another tool's Chrome trace. A value holds from its event until the next, or the end of the trace.
import { importLimits } from '../../../../shared/base/limits.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { withRoom } from '../../../../shared/model/span-batch.ts';
import { refuseAbove } from '../limits.ts';
import { valueOf, type Field, type Shape, type ShapeReader } from '../text/json-shape.ts';
import { isObject, textIn, type JsonObject } from '../text/json-values.ts';
import type { TraceSurvey } from './chrome-survey.ts';
import { GrowingTable, type RowWriter } from './growing-table.ts';
import type { ImportTarget } from './target.ts';

/** With its latest values, which wait for their end. */
interface Counter {
  table: GrowingTable;
  latest?: { write: RowWriter; startNs: number; values: number[] };
}

/** Some series of a counter, to which events give values together. */
interface Reading {
  counter: Counter;
  write: RowWriter;
  count: number;
}

export class TraceCounters {
  readonly #target: ImportTarget;
  readonly #survey: TraceSurvey;
  readonly #counters = new Map<string, Counter>();
  readonly #readings = new Map<string, Reading>();
  /** Events that must be sorted first. Each has its time and then its values in `#numbers`, from its place on. */
  readonly #waiting = { readings: [] as Reading[], places: [] as number[] };
  #numbers = new Float64Array();
  #usedNumbers = 0;
  #latestNs = 0;

  constructor(target: ImportTarget, survey: TraceSurvey) {
    this.#target = target;
    this.#survey = survey;
  }

  counterReader(shape: Shape): ShapeReader {
    const args = isObject(shape.object.args) ? shape.object.args : {};
    const fields = Object.keys(args).map((key) => [key, shape.field(key, args)] as const);
    const groupOf = ({ name, id }: JsonObject): string => [name, id].map(textIn).join(' ').trim();
    return this.#reader(shape, new Map(fields), shape.field('id'), groupOf, this.#survey.unsorted);
  }

  /** PyTorch writes each thread's memory events together. */
  memoryReader(shape: Shape, args: JsonObject): ShapeReader {
    const fields = new Map([['allocated', shape.field('Total Allocated', args)]]);
    if (args['Total Reserved'] !== undefined) fields.set('reserved', shape.field('Total Reserved', args));
    const device = shape.field('Device Id', args);
    const groupOf = (_: JsonObject, id: number): string => (id >= 0 ? `Memory of device ${id}` : 'Memory');
    return this.#reader(shape, fields, device, groupOf, true);
  }

  /** `spansEndNs` is where the rest of the trace ends. */
  finish(spansEndNs: number): void {
    const [{ readings, places }, numbers] = [this.#waiting, this.#numbers];
    const timeOf = (event: number): number => numbers[places[event]] || 0;
    for (const event of [...places.keys()].sort((a, b) => timeOf(a) - timeOf(b))) {
      const values: number[] = [];
      for (let at = 1; at <= readings[event].count; at++) values.push(numbers[places[event] + at]);
      this.#take(readings[event], numbers[places[event]], values);
    }
    const endNs = Math.max(spansEndNs, this.#latestNs);
    for (const { latest } of this.#counters.values()) latest?.write(endNs, endNs - latest.startNs, latest.values);
  }

  /** `id` tells apart the counters of one shape. */
  #reader(
    shape: Shape,
    fields: Map<string, Field>,
    id: Field,
    groupOf: (event: JsonObject, id: number) => string,
    waits: boolean,
  ): ShapeReader {
    const [ts, inOrder, byId] = [shape.field('ts'), [...fields.values()], new Map<number, Reading>()];
    return (tape, from) => {
      const reading = remember(byId, valueOf(id, tape, from), (own) =>
        this.#readingOf(shape.object, groupOf(shape.filled(tape, from), own), [...fields.keys()]),
      );
      const values = inOrder.map((field) => valueOf(field, tape, from));
      if (waits) this.#keep(reading, valueOf(ts, tape, from), values);
      else this.#take(reading, valueOf(ts, tape, from), values);
    };
  }

  #readingOf(event: JsonObject, group: string, keys: string[]): Reading {
    const device = this.#survey.process(event);
    const unit = event.cat === 'cpu_instant_event' ? 'bytes' : '';
    const counter = remember(this.#counters, `${device}/${group}`, () => {
      const place = { device, deviceName: device, tile: null, provenance: 'imported' } as const;
      return { table: new GrowingTable(this.#target, { ...place, group, kind: 'counters', periodNs: null }) };
    });
    refuseAbove(this.#counters.size, importLimits.series, 'series');
    refuseAbove(this.#readings.size, importLimits.names, 'kinds of counter event');
    return remember(this.#readings, JSON.stringify([device, group, unit, keys]), () => {
      const names = keys.map((key) => (key === 'value' ? group : `${group} ${key}`));
      const write = counter.table.writerOf(names.map((name) => ({ name, unit, aggregation: 'mean' })));
      return { counter, write, count: keys.length };
    });
  }

  #keep(reading: Reading, us: number, values: number[]): void {
    refuseAbove(this.#waiting.readings.push(reading), importLimits.threads, 'events out of order');
    this.#waiting.places.push(this.#usedNumbers);
    if (this.#usedNumbers + values.length >= this.#numbers.length)
      this.#numbers = withRoom(this.#numbers, 1 + values.length);
    this.#numbers[this.#usedNumbers++] = us;
    for (const value of values) this.#numbers[this.#usedNumbers++] = value;
  }

  #take({ counter, write }: Reading, us: number, values: number[]): void {
    const [{ latest }, startNs] = [counter, this.#survey.place(us)];
    if (startNs > this.#latestNs) this.#latestNs = startNs;
    latest?.write(startNs, startNs - latest.startNs, latest.values);
    counter.latest = { write, startNs, values };
  }
}
