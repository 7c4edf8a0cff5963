import type { Aggregation } from '../model/series.ts';
import type { Figures } from './summary.ts';

const narrowed = (value: bigint): number | bigint => (Number.isSafeInteger(Number(value)) ? Number(value) : value);

/** Values that are already added up. For flags, they must all be the same. */
export interface Subtotal {
  count: number;
  missing: number;
  min: number;
  max: number;
  sum: number;
  weightedSum: number;
  weight: number;
  /** They came as 64-bit integers, and none of `min`, `max` and `sum` is rounded. */
  wide: boolean;
}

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
    if (typeof given === 'bigint') this.#addExact(1, given, given, given);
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

  addMany({ count, missing, min, max, sum, weightedSum, weight, wide }: Subtotal): void {
    this.#missing += missing;
    if (count === 0) return;
    if (wide) this.#addExact(count, BigInt(min), BigInt(max), BigInt(sum));
    this.#count += count;
    this.#sum += sum;
    this.#min = Math.min(this.#min, min);
    this.#max = Math.max(this.#max, max);
    this.#weightedSum += weightedSum;
    this.#weight += weight;
    if (this.#aggregation === 'or' && max >= 1) this.#bits |= BigInt(Math.trunc(max));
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

  #addExact(count: number, min: bigint, max: bigint, sum: bigint): void {
    const exact = (this.#exact ??= { count: 0, min, max, sum: 0n });
    exact.count += count;
    exact.sum += sum;
    if (min < exact.min) exact.min = min;
    if (max > exact.max) exact.max = max;
  }
}
