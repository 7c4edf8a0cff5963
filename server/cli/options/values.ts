// Parsers for commander, so that a bad value is refused before any work starts, and with its flag's name.
import { InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../../../shared/base/errors.ts';
import { parseDuration, parsePercent } from '../../../shared/base/units.ts';
import { listed } from '../../../shared/base/words.ts';
import { splitList } from '../../kernels/arguments/expression.ts';

type Parser<Value> = (text: string, earlier: Value) => Value;

export function option<Value>(flags: string, description: string, parser?: Parser<Value>): Option {
  const made = new Option(flags, description);
  return parser ? made.argParser(parser) : made;
}

/** Commander names the flag and its value only for an error of its own kind. */
function parserOf<Value>(parse: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error).replace(`"${text}"`, 'It'));
    }
  };
}

/** In nanoseconds. */
export const duration = parserOf(parseDuration);

/** A duration that the command waits out. A timer can wait for 24 days, and a little more. */
export function waitingTime(text: string): number {
  if (duration(text) <= parseDuration('24d')) return duration(text);
  throw new InvalidArgumentError('It must be 24 days or less.');
}

/** As a fraction. */
export const percentage = parserOf(parsePercent);

export const secondsOf = (ns?: number): number | undefined => ns && ns / 1e9;

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const upTo = most === Number.MAX_SAFE_INTEGER ? '' : ` to ${most}`;
    throw new InvalidArgumentError(`It must be a whole number from ${least}${upTo}.`);
  };
}

export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

export function numberAmong(numbers: readonly number[]): (text: string) => number {
  return (text) => {
    if (numbers.includes(Number(text))) return Number(text);
    throw new InvalidArgumentError(`It must be ${listed(numbers.map(String), 'or', Infinity)}.`);
  };
}

export function httpUrl(text: string): URL {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return new URL(text);
  throw new InvalidArgumentError('It must be an http or https URL, such as http://127.0.0.1:7420.');
}

/** For an option that may be given many times. */
export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** The same, for one that also takes several items with commas between. */
export function list(text: string, earlier: string[] = []): string[] {
  const items = splitList(text).filter(Boolean);
  if (items.length === 0) throw new InvalidArgumentError('It is empty.');
  return [...earlier, ...items];
}

/** Splits NAME=VALUE. With `otherwise`, a bare name has that value. */
export function assignment(text: string, otherwise?: string): [name: string, value: string] {
  const [, name, value = otherwise] = /^\s*([^=]+?)\s*(?:=(.*))?$/s.exec(text) ?? [];
  if (name && value !== undefined) return [name, value];
  throw new InvalidArgumentError('It must have the form NAME=VALUE.');
}

/** For an option that is given once for each name. */
export function assignments(otherwise?: string): Parser<Record<string, string>> {
  return (text, earlier) => ({ ...earlier, ...Object.fromEntries([assignment(text, otherwise)]) });
}
