const SECOND_NS = 1e9;
const HOUR_S = 3600;
const DAY_S = 24 * HOUR_S;

const TIME = /(?:(\d{1,2}):)?(\d{1,2}):(\d{2}(?:[.,]\d+)?)\s*([ap]m)?\s*(z|utc|[-+]\d\d:?\d\d)?$/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)/;

interface ClockTime {
  seconds: number;
  /** After how many seconds the clock shows the same again. */
  cycle: number;
  /** Midnight of its date, in milliseconds since 1970. */
  dayMs?: number;
}

function dayOf(date: string, zone?: string): number | undefined {
  // Whether 01/02/2025 is in January cannot be known, and the times of day are enough to put rows in order.
  const [year, month, day] = YEAR_FIRST.exec(date)?.slice(1).map(Number) ?? [];
  if (year === undefined) return undefined;
  if (!zone) return new Date(year, month - 1, day).getTime();
  const digits = zone.replace(/\D/g, '').padEnd(4, '0');
  const offsetMinutes = (Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2))) * (zone.startsWith('-') ? -1 : 1);
  return Date.UTC(year, month - 1, day, 0, -offsetMinutes);
}

function parseClockTime(text: string): ClockTime | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [, first, second, third, half, zone] = match as (string | undefined)[];
  const date = text.slice(0, match.index);
  const last = Number(third!.replace(',', '.'));
  // Excel shows a time that has milliseconds as 59:59.0, and a date and time without its seconds.
  if (first === undefined && date === '') return { seconds: Number(second) * 60 + last, cycle: HOUR_S };
  const [hours, minutes, seconds] =
    first === undefined ? [Number(second), last, 0] : [Number(first), Number(second), last];
  const hour = half ? (hours % 12) + (/p/i.test(half) ? 12 : 0) : hours;
  return { seconds: hour * HOUR_S + minutes * 60 + seconds, cycle: DAY_S, dayMs: dayOf(date, zone) };
}

/** Turns a log's times of day into nanoseconds since its first, across midnight. */
export class ClockTimes {
  /** The calendar time of the first, if it had a date. */
  wallOriginNs: bigint | null = null;
  #previous?: ClockTime;
  #elapsedNs = 0;

  /** NaN if the text is no time. */
  next(text: string): number {
    const time = parseClockTime(text);
    if (!time) return NaN;
    const previous = this.#previous ?? time;
    if (!this.#previous && time.dayMs !== undefined) {
      this.wallOriginNs = BigInt(time.dayMs) * 1_000_000n + BigInt(Math.round(time.seconds * SECOND_NS));
    }
    let seconds = time.seconds - previous.seconds;
    if (time.dayMs !== undefined && previous.dayMs !== undefined) seconds += (time.dayMs - previous.dayMs) / 1000;
    else seconds -= Math.round(seconds / time.cycle) * time.cycle;
    this.#previous = time;
    return (this.#elapsedNs += Math.round(seconds * 1e6) * 1000);
  }
}
