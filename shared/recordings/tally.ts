import type { Aggregation } from '../model/series.ts';
import type { Figures } from './summary.ts';

const narrowed = (value: bigint): number | bigint => (Number.isSafeInteger(Number(value)) ? Number(value) : value);

/** The running figures of one series. */
export class Tally {
  readonly #aggregation: Aggregation;
  #count = 0;
  #missing = 0;
  #min = Infinity;
  #max = -Infinity;
  #sum = 0;
  #weightedSum = 0;
  #weight = 0;
  #bits = 0n;
  /** Over the values that came as 64-bit integers. */
  #exact?: { count: number; min: bigint; max: bigint; sum: bigint };

  constructor(aggregation: Aggregation) {
    this.#aggregation = aggregation;
  }

  /** `weight` is how long the value held. */
  add(given: number | bigint, weight: number): void {
    if (typeof given === 'bigint') this.#addExact(given);
    const value = Number(given);
    if (!Number.isFinite(value)) return void this.#missing++;
    this.#count++;
    this.#sum += value;
    if (value < this.#min) this.#min = value;
    if (value > this.#max) this.#max = value;
    if (weight > 0) {
      this.#weightedSum += value * weight;
      this.#weight += weight;
    }
    if (this.#aggregation === 'or' && value >= 1)
      this.#bits |= typeof given === 'bigint' ? given : BigInt(Math.trunc(value));
  }

  figures(): Figures {
    const counts = { count: this.#count, missing: this.#missing };
    if (this.#count === 0) return { ...counts, min: null, max: null, mean: null, aggregate: null };
    const exact = this.#exact?.count === this.#count ? this.#exact : undefined;
    const sum = exact ? narrowed(exact.sum) : this.#sum;
    const mean = Number(sum) / this.#count;
    const weighted = this.#weight > 0 ? this.#weightedSum / this.#weight : mean;
    return {
      ...counts,
      min: exact ? narrowed(exact.min) : this.#min,
      max: exact ? narrowed(exact.max) : this.#max,
      mean,
      aggregate: { sum, mean: weighted, or: narrowed(this.#bits), none: null }[this.#aggregation],
    };
  }

  #addExact(value: bigint): void {
    const exact = (this.#exact ??= { count: 0, min: value, max: value, sum: 0n });
    exact.count++;
    exact.sum += value;
    if (value < exact.min) exact.min = value;
    if (value > exact.max) exact.max = value;
  }
}
