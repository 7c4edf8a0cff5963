import type { ImageShape } from '../../../shared/kernels/image.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import type { Layout } from '../../../shared/kernels/signature.ts';
import { badInput } from '../problem.ts';
import { evaluate, evaluateCount, splitList, type Scope } from './expression.ts';
import { isNpy, readNpy } from './npy.ts';
import { SCALARS, leavesOf, typeName } from './scalars.ts';
import { encodeValue, fitted } from './values.ts';

export type Fill =
  /** The bytes of one element, repeated. */
  | { kind: 'constant'; element: Uint8Array }
  | { kind: 'iota'; step: number }
  /** From `low` up to but not including `high`. */
  | { kind: 'random'; low: number; high: number; seed: string }
  | { kind: 'data'; bytes: Uint8Array };

export interface BufferPlan {
  name: string;
  type: Layout;
  count: number;
  fill: Fill;
  /** Set for an image, whose elements are its pixels. */
  image?: ImageShape;
}

export interface BufferContext {
  scope: Scope;
  launch: Pick<Launch, 'data' | 'seed'>;
}

const FORMS = 'A buffer is COUNT[:FILL] or @FILE. FILL is a number, iota, iota(step), random or random(lo,hi).';

function fromFile(file: string, type: Layout, data: Launch['data']): Pick<BufferPlan, 'count' | 'fill'> {
  if (!Object.hasOwn(data, file)) throw badInput(`the file ${file} did not come with the launch.`);
  const content = typeof data[file] === 'string' ? Buffer.from(data[file], 'base64') : data[file];
  const bytes = /\.npy$/i.test(file) || isNpy(content) ? readNpy(content, type) : content;
  if (bytes.length === 0) throw badInput(`${file} is empty.`);
  if (bytes.length % type.size !== 0) {
    throw badInput(
      `the ${bytes.length} bytes of ${file} are not a whole number of ${typeName(type)}s of ${type.size} bytes.`,
    );
  }
  return { count: bytes.length / type.size, fill: { kind: 'data', bytes } };
}

function iota(values: number[], type: Layout): Fill {
  if (values.length > 1) throw badInput('iota takes one value, its step.');
  const step = values.at(0) ?? 1;
  for (const { scalar } of leavesOf(type)) fitted(Math.abs(step), scalar);
  return { kind: 'iota', step };
}

function random(values: number[], type: Layout, seed: string): Fill {
  const integers = leavesOf(type).filter(({ scalar }) => SCALARS[scalar].range);
  if (values.length === 0 && integers.length > 0) {
    throw badInput('random integers need their range.', 'Write random(lo,hi): it gives lo up to but not including hi.');
  }
  if (values.length !== 0 && values.length !== 2) throw badInput('random takes two values, as in random(0,10).');
  const [low = 0, high = 1] = values;
  if (!(low < high) || !Number.isFinite(high - low)) throw badInput(`there are no values from ${low} up to ${high}.`);
  // A range that ends at 2^64 reaches here rounded, and so is checked at the value below it.
  const highest = Number.isSafeInteger(high) || !Number.isInteger(high) ? high - 1 : high * (1 - 2 ** -52);
  for (const { scalar } of integers) for (const value of [low, highest]) fitted(value, scalar);
  return { kind: 'random', low, high, seed };
}

/** Reads `COUNT[:FILL]` or `@FILE`. */
export function planBuffer(name: string, given: unknown, type: Layout, { scope, launch }: BufferContext): BufferPlan {
  if (typeof given !== 'string' && typeof given !== 'number') throw badInput('this is not a buffer.', FORMS);
  const text = String(given).trim();
  if (text.startsWith('@')) return { name, type, ...fromFile(text.slice(1).trim(), type, launch.data) };

  const [, countText, fillText = '0'] = /^([^:]*)(?::(.*))?$/s.exec(text)!;
  if (/^(iota|random)\b|^$/.test(countText)) throw badInput('the count of elements is missing.', FORMS);
  const count = evaluateCount(countText.trim(), scope);
  const [, pattern, list] = /^\s*(iota|random)\s*(?:\((.*)\))?\s*$/.exec(fillText) ?? [];
  if (!pattern) {
    const word = /^\s*([A-Za-z_]\w*)\s*$/.exec(fillText)?.[1];
    if (word && scope(word) === undefined && !/^(nan|inf|true|false)$/i.test(word))
      throw badInput(`there is no fill "${word}".`, FORMS);
    return { name, type, count, fill: { kind: 'constant', element: encodeValue(fillText, type, scope) } };
  }
  const wanted = leavesOf(type).some(({ scalar }) => SCALARS[scalar].range) ? 'integer' : 'real';
  const values = list?.trim() ? splitList(list).map((item) => Number(evaluate(item, scope, wanted))) : [];
  // Seeding by name keeps one buffer's values the same whatever the others are.
  return {
    name,
    type,
    count,
    fill: pattern === 'iota' ? iota(values, type) : random(values, type, `${launch.seed} ${name}`),
  };
}
