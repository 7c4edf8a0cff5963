// Traces of crashed programs are never closed, and intel_gpu_top leaves out brackets and commas. So the objects of a
// list are found by their braces (native/json/scanner.h), and each goes to JSON.parse by itself.
import { excerpt, type Warnings } from '../warnings.ts';
import { JsonScan, type Scanned } from './json-scan.ts';
import type { TextFile } from './text-file.ts';

export type JsonObject = Record<string, unknown>;

const [TEXT, NEW_SHAPE] = [-1, -2];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Some writers put numbers in strings. NaN for anything else. */
export function numberIn(value: unknown): number {
  const number = typeof value === 'number' ? value : typeof value === 'string' && value.trim() ? Number(value) : NaN;
  return Number.isFinite(number) ? number : NaN;
}

export const textIn = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

function parseLeniently(text: string): JsonObject | undefined {
  try {
    return JSON.parse(text) as JsonObject;
  } catch {
    // printf writes nan and inf, and people leave commas before a closing brace.
    const repaired = text.replace(
      /"(?:[^"\\]|\\.)*"|-?\b(nan|inf(?:inity)?)\b|(,)(?=\s*[}\]])/gi,
      (found, word, comma) => (word ? 'null' : comma ? '' : found),
    );
    return repaired === text ? undefined : parseLeniently(repaired);
  }
}

/** One object that stands for all that differ from it only in their numbers. */
class Shape {
  readonly #numbers: { holder: JsonObject; key: string; position: number }[] = [];

  /** `object` has in place of each number its position. Those of `depth` levels of objects are filled in. */
  constructor(
    readonly object: JsonObject,
    depth: number,
  ) {
    if (depth > 0) this.#find(object, depth);
  }

  filled(tape: Float64Array, from: number): JsonObject {
    const numbers = this.#numbers;
    for (let at = 0; at < numbers.length; at++) numbers[at].holder[numbers[at].key] = tape[from + numbers[at].position];
    return this.object;
  }

  #find(holder: JsonObject, depth: number): void {
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === 'number') this.#numbers.push({ holder, key, position: value });
      else if (depth > 1 && isObject(value)) this.#find(value, depth - 1);
    }
  }
}

/** For a visitor that keeps an object that is reused. Arrays never change. */
export function copyOf(object: JsonObject): JsonObject {
  const copy = { ...object };
  for (const key in copy) if (isObject(copy[key])) copy[key] = copyOf(copy[key]);
  return copy;
}

type Visitor = (object: JsonObject, isReused: boolean) => void;

interface Choices {
  /** An object that is not wanted is passed over without being parsed. Its numbers must play no part in that. */
  wanted?: (text: string) => boolean;
  /** Whether the visitor reads no number of the objects inside it, which may then be wrong. */
  isShallow?: (object: JsonObject) => boolean;
}

/** One walk through the objects of a file. */
class Walk {
  count = 0;
  /** By slot. One that is not JSON stays text, and one that is not wanted is undefined. */
  readonly #shapes: (Shape | string | undefined)[] = [];

  constructor(
    readonly warnings: Warnings,
    readonly visit: Visitor,
    readonly choices: Choices,
  ) {}

  take({ tape, texts }: Scanned): void {
    for (let at = 0, text = 0; at < tape.length; at += 2 + tape[at + 1]) {
      this.count++;
      const slot = tape[at] | 0;
      const shape = slot >= 0 ? this.#shapes[slot] : this.#parse(texts[text++], slot);
      if (typeof shape === 'object') this.visit(shape.filled(tape, at + 2), slot !== TEXT);
      else if (shape)
        this.warnings.add('json', `Object ${this.count} was left out, as it is not JSON: ${excerpt(shape)}.`);
    }
  }

  #parse(text: string, slot: number): Shape | string | undefined {
    const { wanted, isShallow } = this.choices;
    const depthOf = (object: JsonObject): number => (slot === TEXT ? 0 : isShallow?.(object) ? 1 : Infinity);
    const object = !wanted || wanted(text) ? (parseLeniently(text) ?? text) : undefined;
    const shape = typeof object === 'object' ? new Shape(object, depthOf(object)) : object;
    if (slot !== TEXT) this.#shapes[NEW_SHAPE - slot] = shape;
    return shape;
  }
}

/** The outermost objects of a file. */
export class JsonObjects extends JsonScan {
  async forEach(warnings: Warnings, visit: Visitor, choices: Choices = {}): Promise<void> {
    const walk = new Walk(warnings, visit, choices);
    let last: Scanned | undefined;
    for await (last of this.pieces()) walk.take(last);
    if (last?.unfinishedBytes)
      warnings.add('cut', `The file is cut off in object ${walk.count + 1}, which was left out.`);
    else if (this.scanning.list && !last?.closed)
      warnings.add('cut', `The file is cut off after object ${walk.count}: its list never ends.`);
  }
}

export const forEachObject = (file: TextFile, warnings: Warnings, visit: Visitor): Promise<void> =>
  new JsonObjects(file, {}).forEach(warnings, visit);
