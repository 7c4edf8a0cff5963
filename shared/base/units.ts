// Numbers with their units, as people read and write them.
import { ZescopeError } from './errors.ts';

/** Stands for a missing value, which is never shown as zero. */
export const NO_VALUE = '–';

type Quantity = number | bigint | null | undefined;
/** The units of one dimension, smallest first, each with its size in the smallest. */
type Ladder = [unit: string, size: number][];

const powers = (base: number, units: string[]): Ladder => units.map((unit, power) => [unit, base ** power]);

const TIME = powers(1000, ['ns', 'µs', 'ms', 's']);
const BYTES = powers(1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB']);
const LADDERS: Ladder[] = [
  TIME,
  BYTES,
  powers(1000, ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s']),
  powers(1000, ['FLOP/s', 'kFLOP/s', 'MFLOP/s', 'GFLOP/s', 'TFLOP/s', 'PFLOP/s']),
  powers(1000, ['J', 'kJ', 'MJ', 'GJ']),
];
const COUNT_PREFIXES = powers(1000, ['', 'k', 'M', 'G', 'T', 'P', 'E']);
/** Units that take no prefix: engineers compare clocks in MHz however high they are. */
const UNSCALED = new Set(['%', '°C', 'MHz', 'W', 'V', 'A', 'RPM']);
const SPELLINGS = new Map(
  Object.entries({
    percent: '%',
    bytes: 'B',
    byte: 'B',
    us: 'µs',
    μs: 'µs',
    c: '°C',
    celsius: '°C',
    mhz: 'MHz',
    rpm: 'RPM',
    gbps: 'GB/s',
  }),
);

/** A driver's or a file's name for a unit in its usual spelling: `percent` is `%`, `bytes/s` is `B/s`. */
export function unitSymbol(unit: string): string {
  return SPELLINGS.get(unit.toLowerCase()) ?? unit.replace(/^bytes(?=\/)/i, 'B');
}

/** At most `digits` significant digits, but never fewer than the whole part has. */
export function formatNumber(value: Quantity, digits = 4): string {
  if (value === null || value === undefined || Number.isNaN(value)) return NO_VALUE;
  const size = Math.abs(Number(value));
  if (size === Infinity) return value > 0 ? '∞' : '-∞';
  if (size !== 0 && (size < 1e-4 || size >= 1e21)) return Number(Number(value).toPrecision(digits)).toExponential();
  const rounded = size >= 10 ** digits ? formatWhole(value) : String(Number(Number(value).toPrecision(digits)));
  return rounded.replace(/^-?\d{5,}/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

const formatWhole = (value: number | bigint): string => String(typeof value === 'bigint' ? value : Math.round(value));

/** Every digit of a whole number, in groups of three. */
export function formatCount(value: Quantity): string {
  if (value === null || value === undefined || Number.isNaN(value)) return NO_VALUE;
  return formatWhole(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** The largest step of a ladder that leaves the value, once rounded, at 1 or more. */
function stepFor(ladder: Ladder, value: number, digits: number): Ladder[number] {
  return ladder.findLast(([, size]) => Number(Math.abs(value / size).toPrecision(digits)) >= 1) ?? ladder[0];
}

/** A value in the multiple of its unit that suits its size: `1.5 MiB`, `250 µs`, `12.3 M events/s`, `87 %`. */
export function formatValue(value: Quantity, unit = '', digits = 4): string {
  if (value === null || value === undefined || Number.isNaN(value)) return NO_VALUE;
  const symbol = unitSymbol(unit);
  const number = Number(value);
  if (UNSCALED.has(symbol) || number === 0 || !Number.isFinite(number)) {
    return `${formatNumber(number, digits)} ${symbol}`.trim();
  }
  for (const ladder of LADDERS) {
    const given = ladder.find(([name]) => name === symbol);
    if (!given) continue;
    const [name, size] = stepFor(ladder, number * given[1], digits);
    return `${formatNumber((number * given[1]) / size, digits)} ${name}`;
  }
  const [prefix, size] = stepFor(COUNT_PREFIXES, Math.abs(number) < 10_000 ? 0 : number, digits);
  return [formatNumber(number / size, digits), prefix, symbol]
    .filter(Boolean)
    .join(' ')
    .replace(/ (?=\/)/, '');
}

export function formatBytes(bytes: Quantity, digits = 3): string {
  return formatValue(bytes, 'B', digits);
}

/** A smaller share would need an exponent. */
const LEAST_FRACTION = 1e-6;

/** `fraction` is 1 for 100 %. */
export function formatPercent(fraction: number | null | undefined, digits = 3): string {
  if (fraction && fraction > 0 && fraction < LEAST_FRACTION) return `<${formatPercent(LEAST_FRACTION)}`;
  return formatValue(fraction === null || fraction === undefined ? null : fraction * 100, '%', digits);
}

const SECOND = 1e9;
const LONG_TIMES: Ladder = [
  ['s', SECOND],
  ['min', 60 * SECOND],
  ['h', 3600 * SECOND],
];

/** `12.5 µs` up to a minute, then two units: `2 min 5 s`, `24 h`. */
export function formatDuration(ns: Quantity, digits = 3): string {
  const length = Math.abs(Number(ns ?? NaN));
  if (!Number.isFinite(length) || length < 60 * SECOND) return formatValue(ns, 'ns', digits);
  const largest = length < 3599.5 * SECOND ? 1 : 2;
  const [[small, smallSize], [large]] = [LONG_TIMES[largest - 1], LONG_TIMES[largest]];
  const count = Math.round(length / smallSize);
  const rest = count % 60 === 0 ? '' : ` ${count % 60} ${small}`;
  return `${Number(ns) < 0 ? '-' : ''}${Math.floor(count / 60)} ${large}${rest}`;
}

const DURATION_UNITS = new Map([...TIME, ...LONG_TIMES, ['m', 60 * SECOND], ['d', 86_400 * SECOND]]);
const DECIMAL = String.raw`(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?`;

/** Whole nanoseconds from `1ms`, `2.5 s`, `10us` or `1h30m`. A bare number is refused, as its unit would be a guess. */
export function parseDuration(text: string): number {
  const rest = text.trim().toLowerCase();
  const parts = [...rest.matchAll(new RegExp(String.raw`(${DECIMAL})\s*([a-zµμ]+)\s*`, 'gy'))];
  const total = parts.reduce(
    (sum, [, count, unit]) => sum + Number(count) * (DURATION_UNITS.get(unitSymbol(unit)) ?? NaN),
    0,
  );
  if (parts.length === 0 || parts.map(([part]) => part).join('') !== rest || !Number.isFinite(total)) {
    throw new ZescopeError(
      'input',
      `"${text}" is not a duration. Give a number and a unit (ns, us, ms, s, min, h or d), such as 5s.`,
    );
  }
  if (Math.round(total) < 1) throw new ZescopeError('input', `"${text}" is too short: a duration must be above zero.`);
  return Math.round(total);
}

/** The fraction that `2%` stands for. A bare number is refused, as 0.5 could be either a half or 0.5 %. */
export function parsePercent(text: string): number {
  const percent = Number(new RegExp(String.raw`^(${DECIMAL})\s*%$`).exec(text.trim())?.[1]);
  if (Number.isFinite(percent)) return percent / 100;
  throw new ZescopeError('input', `"${text}" is not a percentage. Give a number and a percent sign, such as 2%.`);
}

/** `1 pass`, `3 passes`. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}
