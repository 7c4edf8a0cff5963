import type { Warnings } from '../warnings.ts';

const HOUR_S = 3600;
const DAY_S = 24 * HOUR_S;
/** Rows are taken to come at least this often when a jump of an hour is judged. */
const LEAST_STEP_S = 5;

const TIME = /(?:(\d{1,2}):)?(\d{1,2}):(\d{2}(?:[.,]\d+)?)\s*([ap]m)?\s*(z|utc|[-+]\d\d:?\d\d)?$/i;
const NUMERIC_DATE = /^(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{1,4})/;

interface ClockTime {
  /** Since midnight, in UTC if it has a zone. */
  seconds: number;
  hasZone: boolean;
  /** After how many seconds the clock shows the same again. */
  cycle: number;
  /** Its date as seconds since 1970, by the way it is read: 01/02/2025 may be in January or in February. */
  days: Record<string, number>;
}

function daysOf(date: string): ClockTime['days'] {
  const [, first, mark, second, third] = NUMERIC_DATE.exec(date) ?? [];
  if (!first) {
    const named = /[a-z]{3}.*\d{4}/i.test(date) ? Date.parse(`${date.replace(/[,T\s]+$/, '')} UTC`) : NaN;
    return Number.isNaN(named) ? {} : { named: named / 1000 };
  }
  const year = third.length > 2 ? third : `20${third}`;
  const orders =
    first.length === 4
      ? { yearFirst: [first, second, third] }
      : { dayFirst: [year, second, first], ...(mark !== '.' && { monthFirst: [year, first, second] }) };
  return Object.fromEntries(
    Object.entries(orders)
      .filter(([, [, month]]) => Number(month) <= 12)
      .map(([order, [y, m, d]]) => [order, Date.UTC(Number(y), Number(m) - 1, Number(d)) / 1000]),
  );
}

function offsetOf(zone: string): number {
  const digits = zone.replace(/\D/g, '').padEnd(4, '0');
  return (Number(digits.slice(0, 2)) * HOUR_S + Number(digits.slice(2)) * 60) * (zone.startsWith('-') ? -1 : 1);
}

function parseClockTime(text: string): ClockTime | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [, first, second, third, half, zone] = match as (string | undefined)[];
  const date = text.slice(0, match.index).replace(/^'/, '');
  const last = Number(third!.replace(',', '.'));
  const hasZone = zone !== undefined;
  // Excel shows a time that has milliseconds as 59:59.0, and a date and time without its seconds.
  if (first === undefined && date === '')
    return { seconds: Number(second) * 60 + last, hasZone, cycle: HOUR_S, days: {} };
  const [hours, minutes, seconds] =
    first === undefined ? [Number(second), last, 0] : [Number(first), Number(second), last];
  const hour = half ? (hours % 12) + (/p/i.test(half) ? 12 : 0) : hours;
  return {
    seconds: hour * HOUR_S + minutes * 60 + seconds - offsetOf(zone ?? ''),
    hasZone,
    cycle: DAY_S,
    days: daysOf(date),
  };
}

/** A time with no zone is taken to be in this machine's. */
function wallNsOf({ seconds, hasZone, days }: ClockTime): bigint | null {
  const [day, ...others] = new Set(Object.values(days));
  if (day === undefined || others.length > 0) return null;
  const shown = new Date((day + Math.floor(seconds)) * 1000);
  const ms = hasZone ? shown.getTime() : Date.parse(shown.toISOString().slice(0, -1));
  return BigInt(ms) * 1_000_000n + BigInt(Math.round((seconds - Math.floor(seconds)) * 1e6) * 1000);
}

/** Of the ways to read two dates, the one that puts them closest together. */
function secondsBetween(earlier: ClockTime, later: ClockTime): number {
  const seconds = later.seconds - earlier.seconds;
  const [days] = Object.keys(later.days)
    .map((order) => later.days[order] - earlier.days[order])
    .filter((apart) => !Number.isNaN(apart))
    .sort((a, b) => Math.abs(a) - Math.abs(b));
  return seconds + (days ?? -Math.round(seconds / later.cycle) * later.cycle);
}

/** Turns a log's times of day into nanoseconds since its first, across midnight and changes of the clock. */
export class ClockTimes {
  /** The calendar time of the first, if it had a date. */
  wallOriginNs: bigint | null = null;
  readonly #warnings: Warnings;
  #previous?: ClockTime;
  #stepS = LEAST_STEP_S;
  #elapsedNs = 0;

  constructor(warnings: Warnings) {
    this.#warnings = warnings;
  }

  /** NaN if the text is no time. */
  next(text: string): number {
    const time = parseClockTime(text);
    if (!time) return NaN;
    if (!this.#previous) this.wallOriginNs = wallNsOf(time);
    const previous = this.#previous ?? time;
    let seconds = secondsBetween(previous, time);
    if (this.#isClockChange(previous, seconds)) {
      seconds -= Math.sign(seconds) * HOUR_S;
      this.#warnings.add(
        'clock',
        `The clock jumps by an hour at ${text}, which is taken as a change of daylight saving time.`,
      );
    }
    // The rows of several devices follow each other at once.
    if (seconds > 0.5) this.#stepS = Math.max(seconds, LEAST_STEP_S);
    this.#previous = time;
    return (this.#elapsedNs += Math.round(seconds * 1e6) * 1000);
  }

  /** The log's own zone is unknown, so a change is told by its shape: an hour and one usual step, across a full hour. */
  #isClockChange(previous: ClockTime, seconds: number): boolean {
    const step = seconds - Math.sign(seconds) * HOUR_S;
    const isUsual = step > 0 && step <= 2 * this.#stepS && Math.abs(seconds) > HOUR_S / 2 && this.#stepS < HOUR_S / 4;
    return !previous.hasZone && isUsual && (previous.seconds % HOUR_S) + step >= HOUR_S;
  }
}
