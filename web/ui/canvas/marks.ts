import * as z from 'zod';
import { lengthOf, type Interval } from './interval.ts';

/** A labelled stretch that stays on a chart. */
export interface Mark extends Interval {
  text: string;
}

/** About 30 years of nanoseconds, which leaves room to zoom out within what the server takes. */
const edge = z.number().min(-1e18).max(1e18);

/** An interval as a URL holds it. */
export const intervalField = z.tuple([edge, edge]).refine(([start, end]) => end > start);
export type IntervalField = z.infer<typeof intervalField>;
export const marksField = z.array(intervalField).max(100).default([]);

export const fromField = ([start, end]: IntervalField): Interval => ({ start, end });

/** Rounded, to keep links short. */
export function toField(interval: Interval): IntervalField {
  const start = Math.round(interval.start);
  return [start, start + Math.max(1, Math.round(lengthOf(interval)))];
}

export function numberedMarks(fields: IntervalField[]): Mark[] {
  return fields.map((field, index) => ({ ...fromField(field), text: `Mark ${index + 1}` }));
}

/** Marks the interval, or unmarks it if it is marked. */
export function toggleMark(fields: IntervalField[], interval: Interval): IntervalField[] {
  const [start, end] = toField(interval);
  const others = fields.filter((field) => field[0] !== start || field[1] !== end);
  return others.length < fields.length ? others : [...fields.slice(-99), [start, end]];
}
