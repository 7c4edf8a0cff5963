// C's arithmetic over a launch's scalars and macros. Integers are bigints, so that 64-bit values stay exact.
import { badInput } from '../problem.ts';

export type Value = bigint | number;
/** Gives a name's value, or undefined if there is no such name. */
export type Scope = (name: string) => Value | undefined;

const MAX_CHARACTERS = 1000;
const TOKEN = /0x[\da-f]+[ul]*|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[ulf]*|\w+|<<|>>|\S/gi;
const PRECEDENCE = [['|'], ['&'], ['<<', '>>'], ['+', '-'], ['*', '/', '%']];
const CONSTANTS = new Map<string, Value>([
  ['true', 1n],
  ['false', 0n],
  ['inf', Infinity],
  ['nan', NaN],
]);

export function toInteger(value: Value): bigint {
  if (typeof value === 'bigint' || Number.isInteger(value)) return BigInt(value);
  throw badInput(`${value} is not a whole number.`);
}

function ceilDivide(a: Value, b: Value): bigint {
  if (toInteger(b) <= 0n) throw badInput(`cannot round to multiples of ${b}.`);
  return (toInteger(a) + toInteger(b) - 1n) / toInteger(b);
}

const FUNCTIONS = new Map<string, (...values: Value[]) => Value>([
  ['roundup', (a, b) => ceilDivide(a, b) * toInteger(b)],
  ['ceildiv', ceilDivide],
  ['min', (a, b) => (a < b ? a : b)],
  ['max', (a, b) => (a > b ? a : b)],
  ['pow', (a, b) => Number(a) ** Number(b)],
  ['sqrt', (a) => Math.sqrt(Number(a))],
  ['log2', (a) => Math.log2(Number(a))],
  ['floor', (a) => toInteger(Math.floor(Number(a)))],
  ['ceil', (a) => toInteger(Math.ceil(Number(a)))],
]);

function applyToIntegers(operator: string, a: bigint, b: bigint): bigint {
  if (b === 0n && '/%'.includes(operator)) throw badInput('it divides by zero.');
  if (operator.length === 2 && (b < 0n || b > 64n)) throw badInput(`it shifts by ${b} bits.`);
  const results: Record<string, () => bigint> = {
    '+': () => a + b,
    '-': () => a - b,
    '*': () => a * b,
    '/': () => a / b,
    '%': () => a % b,
    '<<': () => a << b,
    '>>': () => a >> b,
    '|': () => a | b,
    '&': () => a & b,
  };
  return results[operator]();
}

function literal(token: string): Value {
  if (/^0\d*[89]\d*[ul]*$/i.test(token))
    throw badInput(`"${token}" begins with 0, so as in C it is octal, which has no 8 or 9.`);
  if (/^(0x[\da-f]+|\d+)[ul]*$/i.test(token)) return BigInt(token.replace(/[ul]+$/i, '').replace(/^0(?=\d)/, '0o'));
  const value = Number(token.replace(/f$/i, ''));
  if (Number.isNaN(value)) throw badInput(`"${token}" is not a number.`);
  return value;
}

/** As in C, dividing two integers drops the remainder, unless a `real` result is wanted. */
export function evaluate(text: string, scope: Scope, wanted: 'integer' | 'real'): Value {
  if (text.length > MAX_CHARACTERS) throw badInput(`an expression is limited to ${MAX_CHARACTERS} characters.`);
  const tokens = text.match(TOKEN) ?? ([] as string[]);
  const unexpected = (): Error => badInput(`"${text}" is not a number or an expression.`);
  const take = (token: string): boolean => tokens[0] === token && Boolean(tokens.shift());

  function apply(operator: string, a: Value, b: Value): Value {
    const isReal = typeof a === 'number' || typeof b === 'number' || (operator === '/' && wanted === 'real');
    const [x, y] = [Number(a), Number(b)];
    const real = isReal ? { '+': x + y, '-': x - y, '*': x * y, '/': x / y }[operator] : undefined;
    return real ?? applyToIntegers(operator, toInteger(a), toInteger(b));
  }

  function call(name: string): Value {
    const values = [binary()];
    while (take(',')) values.push(binary());
    if (!take(')')) throw unexpected();
    const action = FUNCTIONS.get(name);
    if (!action) throw badInput(`there is no function ${name}. There are ${[...FUNCTIONS.keys()].join(', ')}.`);
    if (values.length !== action.length) throw badInput(`${name} takes ${action.length} values, not ${values.length}.`);
    return action(...values);
  }

  function operand(): Value {
    if (take('-')) return -operand();
    if (take('+')) return operand();
    if (take('(')) {
      const value = binary();
      if (!take(')')) throw unexpected();
      return value;
    }
    const token = tokens.shift() ?? '';
    if (/^\.?\d/.test(token)) return literal(token);
    if (!/^\w/.test(token)) throw unexpected();
    const value = take('(') ? call(token) : (scope(token) ?? CONSTANTS.get(token.toLowerCase()));
    if (value === undefined) throw badInput(`"${token}" is neither a scalar argument nor a macro.`);
    return value;
  }

  function binary(level = 0): Value {
    if (level === PRECEDENCE.length) return operand();
    let value = binary(level + 1);
    while (PRECEDENCE[level].includes(tokens[0])) value = apply(tokens.shift()!, value, binary(level + 1));
    return value;
  }

  const value = binary();
  if (tokens.length > 0) throw unexpected();
  return value;
}

/** A size or a count. */
export function evaluateCount(text: string, scope: Scope): number {
  const count = toInteger(evaluate(text, scope, 'integer'));
  if (count < 1n) throw badInput(`${text} must be at least 1${text === String(count) ? '' : `, and is ${count}`}.`);
  if (count > Number.MAX_SAFE_INTEGER) throw badInput(`${count} is too large.`);
  return Number(count);
}

/** Splits at the commas that are outside parentheses. */
export function splitList(text: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === '(') - Number(character === ')');
    if (character === ',' && depth === 0) items.push('');
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim());
}

/** As C's preprocessor does it, by text: with `#define A 1+2`, the macro `A*2` is 5. */
export function expandMacro(name: string, macros: Map<string, string>, outer: string[] = []): string {
  if (!macros.has(name) || outer.includes(name)) return name;
  let length = 0;
  return macros.get(name)!.replace(/(?<![\w.])[A-Za-z_]\w*/g, (word) => {
    // What is this long is refused if it is ever used.
    const text = length > MAX_CHARACTERS ? word : expandMacro(word, macros, [...outer, name]);
    length += text.length + 2;
    return ` ${text} `;
  });
}

/** A scope over expressions that may name each other. */
export function scopeOf(definitions: Map<string, { text: () => string; wanted: 'integer' | 'real' }>): Scope {
  const values = new Map<string, Value>();
  const pending = new Set<string>();
  const scope: Scope = (name) => {
    const definition = definitions.get(name);
    if (!definition || values.has(name)) return values.get(name);
    if (pending.has(name)) throw badInput(`${name} is defined in terms of itself.`);
    pending.add(name);
    values.set(name, evaluate(definition.text().trim(), scope, definition.wanted));
    return values.get(name);
  };
  return scope;
}
