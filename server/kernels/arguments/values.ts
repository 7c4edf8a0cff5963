import type { Layout, ScalarName } from '../../../shared/kernels/signature.ts';
import { badInput } from '../problem.ts';
import { evaluate, splitList, toInteger, type Scope, type Value } from './expression.ts';
import { SCALARS, leavesOf, typeName, viewOf } from './scalars.ts';

export const wantedFor = (scalar: ScalarName): 'integer' | 'real' => (SCALARS[scalar].range ? 'integer' : 'real');

/** The value, if the type can hold it. */
export function fitted(value: Value, scalar: ScalarName): Value {
  const { range, size, get, set } = SCALARS[scalar];
  if (range) {
    const integer = toInteger(value);
    if (integer >= range[0] && integer <= range[1]) return integer;
    throw badInput(`${integer} is outside the range of ${scalar}, ${range[0]} to ${range[1]}.`);
  }
  const view = new DataView(new ArrayBuffer(size));
  set(view, 0, value);
  if (Number.isFinite(Number(value)) && !Number.isFinite(get(view, 0)))
    throw badInput(`${value} is too large for ${scalar}.`);
  return Number(value);
}

function writeScalar(view: DataView, at: number, scalar: ScalarName, given: unknown, scope: Scope): void {
  if (typeof given === 'object') throw badInput(`a ${scalar} takes one number, not ${JSON.stringify(given)}.`);
  if (typeof given === 'number' && SCALARS[scalar].range && Math.abs(given) > Number.MAX_SAFE_INTEGER) {
    throw badInput('JSON rounds an integer this large.', 'Put it in quotes.');
  }
  SCALARS[scalar].set(view, at, fitted(evaluate(`${given as string}`, scope, wantedFor(scalar)), scalar));
}

function partsOf(type: Exclude<Layout, { kind: 'scalar' }>): { name: string; offset: number; type: Layout }[] {
  if (type.kind === 'struct') return type.members;
  if (type.kind === 'array') {
    return Array.from({ length: type.length }, (_, at) => ({
      name: `${at}`,
      offset: at * type.element.size,
      type: type.element,
    }));
  }
  const lane: Layout = { kind: 'scalar', scalar: type.scalar, size: SCALARS[type.scalar].size };
  return leavesOf(type).map(({ path, offset }) => ({ name: path, offset, type: lane }));
}

function write(view: DataView, at: number, type: Layout, given: unknown, scope: Scope): void {
  if (type.kind === 'scalar') return writeScalar(view, at, type.scalar, given, scope);
  const parts = partsOf(type);
  if (typeof given !== 'object' || given === null) {
    for (const part of parts) write(view, at + part.offset, part.type, given, scope);
  } else if (Array.isArray(given)) {
    if (given.length !== parts.length)
      throw badInput(`a ${typeName(type)} takes ${parts.length} values, not ${given.length}.`);
    parts.forEach((part, index) => write(view, at + part.offset, part.type, given[index], scope));
  } else {
    const members = `Its members are ${parts.map(({ name }) => name).join(', ')}.`;
    const unknown = Object.keys(given).find((key) => !parts.some(({ name }) => name === key));
    if (unknown !== undefined) throw badInput(`it has no member "${unknown}".`, members);
    const present = parts.filter(({ name }) => Object.hasOwn(given, name));
    const absent = parts.find(({ offset }) => !present.some((part) => part.offset === offset));
    if (absent) throw badInput(`its member "${absent.name}" has no value.`, members);
    for (const part of present)
      write(view, at + part.offset, part.type, (given as Record<string, unknown>)[part.name], scope);
  }
}

/** JSON, or an expression. A vector may also be written as in OpenCL C: `(float2)(1, 2)`, or just `1,2`. */
function parseText(text: string, type: Layout): unknown {
  if (!/^\s*[[{]/.test(text)) {
    const lanes = splitList(text.replace(/^\s*(?:\([a-z]+\d+\))?\s*\((.*)\)\s*$/, '$1'));
    return type.kind === 'vector' && lanes.length > 1 ? lanes : text;
  }
  try {
    return JSON.parse(text);
  } catch {
    throw badInput(`${text} is not JSON.`, 'Write a vector as [1,2,3,4] and a struct as {"a":1,"b":2}.');
  }
}

/** The bytes of a scalar, vector or struct. One number given for a vector or struct fills all of it. */
export function encodeValue(given: unknown, type: Layout, scope: Scope): Uint8Array {
  const bytes = new Uint8Array(type.size);
  write(viewOf(bytes), 0, type, typeof given === 'string' ? parseText(given, type) : given, scope);
  return bytes;
}
