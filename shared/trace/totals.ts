// Facts added up by label, as records of numbers, which is also how they are stored.
import { isWork } from '../model/sink.ts';
import { withRoom } from '../model/span-batch.ts';
import type { TimeRange } from '../model/timeline.ts';
import type { FactBatch, JoulesOf, Known, Total } from './facts.ts';

export const TotalField = {
  label: 0,
  count: 1,
  totalNs: 2,
  minNs: 3,
  maxNs: 4,
  longestStartNs: 5,
  startNs: 6,
  endNs: 7,
  joules: 8,
  size: 9,
} as const;
const NO_FACTS = Float64Array.of(0, 0, 0, Infinity, -Infinity, 0, Infinity, -Infinity, NaN);

/** Gives kernels and copies their joules, as far as they lie in a range. */
export class Meter {
  /** By label, the device whose work its facts are. */
  readonly #devices: (string | undefined)[] = [];

  constructor(
    readonly known: Known,
    readonly range: TimeRange,
    readonly joulesOf: JoulesOf,
  ) {}

  /** As of now, since labels may still be added. */
  get devices(): (string | undefined)[] {
    const { labels, tracks } = this.known;
    for (const { type, owner } of labels.slice(this.#devices.length))
      this.#devices.push(type === 'span' && isWork(tracks[owner]) ? tracks[owner].device : undefined);
    return this.#devices;
  }
}

export const meterOf = (known: Known, range: TimeRange, joulesOf?: JoulesOf): Meter | undefined =>
  joulesOf && new Meter(known, range, joulesOf);

const sumOfKnown = (a: number, b: number): number => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : a + b);

/** Goes on from a fact until one has no record yet, and gives that one's position. */
function addTimes(facts: FactBatch, first: number, places: Int32Array, records: Float64Array): number {
  const { label, startNs, endNs, length } = facts;
  for (let fact = first; fact < length; fact++) {
    const at = label[fact] < places.length ? places[label[fact]] : 0;
    if (at === 0) return fact;
    const fromNs = startNs[fact];
    const toNs = endNs[fact];
    const ns = toNs - fromNs;
    records[at + TotalField.count]++;
    records[at + TotalField.totalNs] += ns;
    if (ns < records[at + TotalField.minNs]) records[at + TotalField.minNs] = ns;
    if (ns > records[at + TotalField.maxNs]) {
      records[at + TotalField.maxNs] = ns;
      records[at + TotalField.longestStartNs] = fromNs;
    }
    if (fromNs < records[at + TotalField.startNs]) records[at + TotalField.startNs] = fromNs;
    if (toNs > records[at + TotalField.endNs]) records[at + TotalField.endNs] = toNs;
  }
  return length;
}

function addJoules(
  facts: FactBatch,
  { devices, range, joulesOf }: Meter,
  places: Int32Array,
  records: Float64Array,
): void {
  const { label, startNs, endNs, length } = facts;
  const { startNs: fromNs, endNs: toNs } = range;
  for (let fact = 0; fact < length; fact++) {
    const device = devices[label[fact]];
    if (device === undefined) continue;
    const at = places[label[fact]] + TotalField.joules;
    const joules = joulesOf(device, Math.max(startNs[fact], fromNs), Math.min(endNs[fact], toNs));
    if (joules !== undefined) records[at] = sumOfKnown(records[at], joules);
  }
}

export class Totals {
  /** By label, where its record is. The first record is no label's, so 0 means that it has none. */
  #places = new Int32Array(256);
  #records = new Float64Array(16 * TotalField.size);
  #end: number = TotalField.size;

  add(facts: FactBatch, meter?: Meter): void {
    for (let fact = 0; (fact = addTimes(facts, fact, this.#places, this.#records)) < facts.length;)
      this.#open(facts.label[fact]);
    if (meter) addJoules(facts, meter, this.#places, this.#records);
  }

  /** Adds what `records` gave for other facts. */
  merge(more: Float64Array): void {
    for (let from = 0; from < more.length; from += TotalField.size) {
      const to = this.#placeOf(more[from + TotalField.label]);
      const own = this.#records;
      own[to + TotalField.count] += more[from + TotalField.count];
      own[to + TotalField.totalNs] += more[from + TotalField.totalNs];
      own[to + TotalField.joules] = sumOfKnown(own[to + TotalField.joules], more[from + TotalField.joules]);
      own[to + TotalField.minNs] = Math.min(own[to + TotalField.minNs], more[from + TotalField.minNs]);
      own[to + TotalField.startNs] = Math.min(own[to + TotalField.startNs], more[from + TotalField.startNs]);
      own[to + TotalField.endNs] = Math.max(own[to + TotalField.endNs], more[from + TotalField.endNs]);
      if (more[from + TotalField.maxNs] > own[to + TotalField.maxNs]) {
        own[to + TotalField.maxNs] = more[from + TotalField.maxNs];
        own[to + TotalField.longestStartNs] = more[from + TotalField.longestStartNs];
      }
    }
  }

  /** In the order of their labels. */
  records(): Float64Array {
    const labels = this.#labels();
    const sorted = new Float64Array(labels.length * TotalField.size);
    for (let at = 0, to = 0; at < labels.length; at++) {
      const from = this.#places[labels[at]];
      for (let field = 0; field < TotalField.size; field++) sorted[to++] = this.#records[from + field];
    }
    return sorted;
  }

  /** In the order of their labels. */
  list(): Total[] {
    const records = this.#records;
    return Array.from(this.#labels(), (label) => {
      const at = this.#places[label];
      return {
        label,
        count: records[at + TotalField.count],
        totalNs: records[at + TotalField.totalNs],
        minNs: records[at + TotalField.minNs],
        maxNs: records[at + TotalField.maxNs],
        longestStartNs: records[at + TotalField.longestStartNs],
        startNs: records[at + TotalField.startNs],
        endNs: records[at + TotalField.endNs],
        joules: records[at + TotalField.joules],
      };
    });
  }

  clear(): void {
    for (let at: number = TotalField.size; at < this.#end; at += TotalField.size)
      this.#places[this.#records[at + TotalField.label]] = 0;
    this.#end = TotalField.size;
  }

  #labels(): Int32Array {
    const labels = new Int32Array(this.#end / TotalField.size - 1);
    for (let at = 0; at < labels.length; at++)
      labels[at] = this.#records[(at + 1) * TotalField.size + TotalField.label];
    return labels.sort();
  }

  #placeOf(label: number): number {
    return (label < this.#places.length && this.#places[label]) || this.#open(label);
  }

  #open(label: number): number {
    if (label >= this.#places.length) this.#places = withRoom(this.#places, label);
    if (this.#end === this.#records.length) this.#records = withRoom(this.#records, 0);
    const at = (this.#places[label] = this.#end);
    this.#records.set(NO_FACTS, at);
    this.#records[at + TotalField.label] = label;
    this.#end += TotalField.size;
    return at;
  }
}
