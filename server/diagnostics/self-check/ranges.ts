import { formatValue } from '../../../shared/base/units.ts';

export interface Range {
  least: number;
  most: number;
}

/** With no values, `least` is above `most`, so the range lies within any bounds. */
export function rangeOf(values: number[]): Range {
  return {
    least: values.reduce((least, value) => Math.min(least, value), Infinity),
    most: values.reduce((most, value) => Math.max(most, value), -Infinity),
  };
}

export const within = ({ least, most }: Range, low: number, high: number): boolean => least >= low && most <= high;

/** Such as "41 °C to 58 °C". */
export function rangeText({ least, most }: Range, unit = ''): string {
  const [from, to] = [least, most].map((value) => formatValue(value, unit));
  return from === to ? from : `${from} to ${to}`;
}

/** Whether a value is within a fraction of what is expected. */
export const near = (value: number, expected: number, tolerance: number): boolean =>
  Math.abs(value - expected) <= tolerance * Math.abs(expected);
