import { tileRuleOf } from '../../../shared/counters/tiles.ts';
import type { Column, ColumnData } from '../../../shared/model/series.ts';

/** Adds the two halves apart, as doubles: exact for up to two million rows, and without a bigint for each. */
function exactSum(values: BigUint64Array): bigint {
  const halves = new Uint32Array(values.buffer, values.byteOffset, values.length * 2);
  let [low, high] = [0, 0];
  for (let at = 0; at < halves.length; at += 2) {
    low += halves[at];
    high += halves[at + 1];
  }
  return BigInt(low) + (BigInt(high) << 32n);
}

/** One series, aggregated by its unit. */
export class Total {
  sampledNs = 0;
  #whole = 0n;
  #real = 0;

  constructor(readonly column: Column) {}

  add(values: ColumnData, durationNs: Float64Array): void {
    const { aggregation } = this.column;
    if (aggregation === 'sum' && values instanceof BigUint64Array) {
      this.#whole += exactSum(values);
      for (const ns of durationNs) this.sampledNs += ns;
      return;
    }
    let real = 0;
    for (let row = 0; row < values.length; row++) {
      const value = Number(values[row]);
      if (Number.isNaN(value)) continue;
      this.sampledNs += durationNs[row];
      if (aggregation !== 'or') real += aggregation === 'mean' ? value * durationNs[row] : value;
      else if (value !== 0) this.#whole |= BigInt(values[row]);
    }
    if (aggregation === 'sum' && this.#isWhole) this.#whole += BigInt(real);
    else this.#real += real;
  }

  /** Null with no samples, and for values that do not aggregate. */
  get value(): bigint | number | null {
    const { aggregation } = this.column;
    if (this.sampledNs === 0 || aggregation === 'none') return null;
    if (aggregation === 'mean') return this.#real / this.sampledNs;
    return aggregation === 'or' || this.#isWhole ? this.#whole : this.#real;
  }

  get #isWhole(): boolean {
    return !this.column.type.startsWith('f');
  }
}

/** A card's value from its tiles'. It has none unless every tile has one. */
export function acrossTiles(totals: Total[]): bigint | number | null {
  const values = totals.flatMap(({ value }) => value ?? []);
  if (values.length === 0 || values.length < totals.length) return null;
  const rule = tileRuleOf(totals[0].column);
  if (rule === 'first-tile') return values[0];
  if (rule === 'any-bit') return values.reduce<bigint>((bits, value) => bits | BigInt(value), 0n);
  if (typeof values[0] === 'bigint') return values.reduce<bigint>((sum, value) => sum + BigInt(value), 0n);
  const sum = values.reduce<number>((total, value) => total + Number(value), 0);
  return rule === 'average' ? sum / values.length : sum;
}
