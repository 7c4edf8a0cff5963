// The energy that a card used over any stretch of a recording.
import { clamp, firstWhere } from '../../shared/base/numbers.ts';
import { seriesId, tableId, type Batch, type Series, type Table } from '../../shared/model/series.ts';
import type { Sink } from '../../shared/model/sink.ts';
import type { JoulesOf } from '../../shared/trace/facts.ts';
import type { TimelineIndex, TimeRange } from '../../shared/model/timeline.ts';
import { seriesName } from '../../shared/telemetry/quantities.ts';
import { headlines } from '../../shared/telemetry/summary.ts';
import { ALL_TIME } from './replay.ts';

interface Rows {
  index(): TimelineIndex;
  replayRows(sink: Partial<Sink>, range: TimeRange, isWanted: (table: Table) => boolean): void;
}

const sampleEndingAfter = (ends: number[], ns: number): number => firstWhere(0, ends.length - 1, (at) => ends[at] > ns);

/** One series as a running total. Within a sample, the power is taken to be even. */
class Meter {
  readonly #startNs: number[] = [];
  readonly #endNs: number[] = [];
  readonly #joulesBefore = [0];
  /** Launches are asked about in time order, and many share a sample. */
  #latest = 0;

  constructor(readonly series: Series) {}

  get isEmpty(): boolean {
    return this.#endNs.length === 0;
  }

  add(endNs: number, durationNs: number, joules: number): void {
    if (Number.isNaN(joules) || durationNs <= 0) return;
    this.#startNs.push(endNs - durationNs);
    this.#endNs.push(endNs);
    this.#joulesBefore.push(this.#joulesBefore.at(-1)! + joules);
  }

  touches(startNs: number, endNs: number): boolean {
    return this.#startNs[this.#sampleAt(startNs)] <= endNs && startNs <= this.#endNs[this.#endNs.length - 1];
  }

  joulesBetween(startNs: number, endNs: number): number {
    const first = this.#sampleAt(startNs);
    const last = endNs >= startNs && endNs < this.#endNs[first] ? first : this.#sampleAt(endNs);
    return this.#joulesUntil(endNs, last) - this.#joulesUntil(startNs, first);
  }

  #joulesUntil(ns: number, at: number): number {
    const share = clamp((ns - this.#startNs[at]) / (this.#endNs[at] - this.#startNs[at]), 0, 1);
    return this.#joulesBefore[at] + share * (this.#joulesBefore[at + 1] - this.#joulesBefore[at]);
  }

  #sampleAt(ns: number): number {
    const ends = this.#endNs;
    if (ends[this.#latest] > ns && (this.#latest === 0 || ends[this.#latest - 1] <= ns)) return this.#latest;
    return (this.#latest = sampleEndingAfter(ends, ns));
  }
}

export class Energy {
  /** By device. A card's power domains overlap, so its energy is that of the widest. Only tiles' add up. */
  readonly #cards = new Map<string, Meter[]>();

  constructor(timeline: Rows) {
    const [, ...domains] = headlines.energy;
    const names = domains.map((domain) => seriesName(domain, 'energy'));
    const wanted = timeline.index().series.filter(({ name }) => names.includes(name));
    const meters = new Map(wanted.map((series) => [series.id, new Meter(series)]));
    const meterOf = (table: Table): (Meter | undefined)[] =>
      table.columns.map(({ name }) => meters.get(seriesId(table, name)));
    const tables = new Map<string, (Meter | undefined)[]>();
    const declare = (table: Table): void => void tables.set(tableId(table), meterOf(table));
    const append = ({ table, endNs, durationNs, columns }: Batch): void =>
      tables.get(table)!.forEach((meter, position) => {
        if (meter) endNs.forEach((ns, row) => meter.add(ns, durationNs[row], Number(columns[position][row])));
      });
    timeline.replayRows({ declare, append }, ALL_TIME, (table) => meterOf(table).some(Boolean));
    for (const device of new Set(wanted.map((series) => series.device))) {
      const own = [...meters.values()].filter(({ series, isEmpty }) => series.device === device && !isEmpty);
      const widest = names
        .map((name) => own.filter(({ series }) => series.name === name))
        .flatMap((found) => [found.filter(({ series }) => series.tile === null), found])
        .find((found) => found.length > 0);
      // Each rank of a job has read the same meters.
      const distinct = widest?.filter(
        ({ series }, at) => widest.findIndex((it) => it.series.tile === series.tile) === at,
      );
      if (distinct) this.#cards.set(device, distinct);
    }
  }

  get cards(): Pick<Series, 'device' | 'deviceName'>[] {
    return [...this.#cards].map(([device, [{ series }]]) => ({ device, deviceName: series.deviceName }));
  }

  /** Undefined if no card's energy was recorded. */
  get joulesOf(): JoulesOf | undefined {
    return this.#cards.size > 0 ? (device, startNs, endNs) => this.#joules(device, startNs, endNs) : undefined;
  }

  /** Undefined where no sample touches the range. */
  joules(device: string, { startNs, endNs }: TimeRange): number | undefined {
    return this.#joules(device, startNs, endNs);
  }

  #joules(device: string, startNs: number, endNs: number): number | undefined {
    const meters = this.#cards.get(device);
    if (!meters?.[0].touches(startNs, endNs)) return undefined;
    let joules = 0;
    for (let at = 0; at < meters.length; at++) joules += meters[at].joulesBetween(startNs, endNs);
    return joules;
  }
}
