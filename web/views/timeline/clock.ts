import { timeTicks } from 'd3-time';
import { clamp } from '../../../shared/base/numbers.ts';
import { formatDuration, formatValue } from '../../../shared/base/units.ts';
import { linearTicks, roundValues, tickCount, type Tick } from '../../ui/canvas/axis.ts';
import { lengthOf, shifted, type Interval } from '../../ui/canvas/interval.ts';

/** A way to read the timeline's axis. */
export interface Clock {
  ticks(range: Interval, width: number): Tick[];
  /** A moment, with digits enough to tell apart times that are `resolutionNs` from each other. */
  format(ns: number, resolutionNs: number): string;
  /** What the ticks leave unsaid. */
  caption(range: Interval): string;
}

const SECOND = 1e9;
const MILLISECOND = 1e6;

const decimalsFor = (resolutionNs: number): number => clamp(Math.ceil(9 - Math.log10(resolutionNs) - 1e-9), 0, 9);
const twoDigits = (value: number): string => String(value).padStart(2, '0');
const minuteOf = (date: Date): string => `${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
const dayOf = (date: Date): string =>
  `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;

/** Local time of day. */
export function wallClock(originMs: number): Clock {
  // Nanoseconds since 1970 would lose their last digits, so times count from the origin's whole second.
  const baseMs = Math.floor(originMs / 1000) * 1000;
  const offsetNs = Math.round((originMs - baseMs) * MILLISECOND);
  const dateAt = (ns: number): Date => new Date(baseMs + Math.floor((ns + offsetNs) / MILLISECOND));

  function format(ns: number, resolutionNs: number): string {
    const date = dateAt(Math.round(ns));
    const fraction = (((Math.round(ns) + offsetNs) % SECOND) + SECOND) % SECOND;
    const decimals = String(fraction).padStart(9, '0').slice(0, decimalsFor(resolutionNs));
    return `${minuteOf(date)}:${twoDigits(date.getSeconds())}${decimals && '.'}${decimals}`;
  }

  function ticks(range: Interval, width: number): Tick[] {
    const count = tickCount(width);
    if (lengthOf(range) / count < SECOND) {
      const values = roundValues(shifted(range, offsetNs), count);
      return values.map((value) => ({
        value: value - offsetNs,
        label: format(value - offsetNs, values[1] - values[0] || 1),
      }));
    }
    const dates = timeTicks(dateAt(range.start), dateAt(range.end), count);
    const wholeMinutes = dates.every((date) => date.getSeconds() === 0);
    return dates.map((date) => {
      const value = (date.getTime() - baseMs) * MILLISECOND - offsetNs;
      if (!wholeMinutes) return { value, label: format(value, SECOND) };
      return { value, label: minuteOf(date) === '00:00' ? dayOf(date) : minuteOf(date) };
    });
  }

  return { ticks, format, caption: ({ start }) => `${dayOf(dateAt(start))}, local time` };
}

/** Time since `zeroNs`. */
export function elapsedClock(zeroNs: number): Clock {
  return {
    ticks(range, width) {
      const elapsed = shifted(range, -zeroNs);
      const unit = [3600 * SECOND, 60 * SECOND].find((size) => lengthOf(range) / tickCount(width) >= size);
      const ticks = unit
        ? roundValues({ start: elapsed.start / unit, end: elapsed.end / unit }, tickCount(width)).map((count) => ({
            value: count * unit,
            label: formatDuration(count * unit),
          }))
        : linearTicks(elapsed, width, 'ns');
      return ticks.map(({ value, label }) => ({ value: value + zeroNs, label }));
    },
    format(ns, resolutionNs) {
      const digits = Math.ceil(Math.log10(Math.max(100, Math.abs(ns - zeroNs) / resolutionNs))) + 1;
      return formatValue(ns - zeroNs, 'ns', Math.min(16, digits));
    },
    caption: () => 'Time from the start',
  };
}
