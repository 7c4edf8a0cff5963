// Traces of crashed programs are never closed, and intel_gpu_top leaves out brackets and commas. So the objects of a
// list are found by their braces (native/json/scanner.h), and each goes to JSON.parse by itself.
import { importLimits } from '../../../../shared/base/limits.ts';
import { loadAddon } from '../../../system/addons.ts';
import { refuseAbove } from '../limits.ts';
import { excerpt, type Warnings } from '../warnings.ts';
import type { TextFile } from './text-file.ts';

export type JsonObject = Record<string, unknown>;

interface JsonAddon {
  openScanner(
    stopsWhenClosed: boolean,
    findsShapes: boolean,
  ): (piece: Uint8Array) => { tape: Float64Array; texts: string[]; closed: boolean; unfinishedBytes: number };
}

const [TEXT, NEW_SHAPE] = [-1, -2];
const MAX_START = 256;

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

/** The bytes that follow the first match of a pattern of ASCII. */
async function* after(pieces: AsyncIterable<Buffer>, start: RegExp): AsyncIterable<Buffer> {
  let searched: string | undefined = '';
  for await (const piece of pieces) {
    if (searched === undefined) {
      yield piece;
      continue;
    }
    searched = searched.slice(-MAX_START) + piece.toString('latin1');
    const match = start.exec(searched);
    if (!match) continue;
    yield Buffer.from(searched.slice(match.index + match[0].length), 'latin1');
    searched = undefined;
  }
}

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

  /** In place of each number, `object` has its position. */
  constructor(readonly object: JsonObject) {
    this.#find(object);
  }

  fill(tape: Float64Array, from: number): void {
    for (const { holder, key, position } of this.#numbers) holder[key] = tape[from + position];
  }

  #find(holder: JsonObject): void {
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === 'number') this.#numbers.push({ holder, key, position: value });
      else if (isObject(value)) this.#find(value);
    }
  }
}

/** For a visitor that keeps an object that is reused. Arrays never change. */
export function copyOf(object: JsonObject): JsonObject {
  const copy = { ...object };
  for (const key in copy) if (isObject(copy[key])) copy[key] = copyOf(copy[key]);
  return copy;
}

interface Visiting {
  /** Only the objects of the list whose `[` this pattern ends in. Such a list is expected to be closed. */
  list?: RegExp;
  /** An object that is not wanted is passed over without being parsed. Its numbers must play no part. */
  wanted?: (text: string) => boolean;
  /** Objects that differ only in their numbers may come as the same object, with its numbers changed. */
  reuses?: boolean;
}

/** Visits the outermost objects of a file. */
export async function forEachObject(
  { utf8 }: Pick<TextFile, 'utf8'>,
  warnings: Warnings,
  visit: (object: JsonObject, isReused: boolean) => void,
  { list, wanted, reuses = false }: Visiting = {},
): Promise<void> {
  const scan = loadAddon<JsonAddon>('json').openScanner(list !== undefined, reuses);
  /** By slot. One that is not JSON stays text, and one that is not wanted is undefined. */
  const shapes: (Shape | string | undefined)[] = [];
  const parse = (text: string): JsonObject | string | undefined =>
    wanted && !wanted(text) ? undefined : (parseLeniently(text) ?? text);
  let [count, closed, unfinishedBytes] = [0, false, 0];
  const take = (object: JsonObject | string | undefined, isReused: boolean): void => {
    count++;
    if (typeof object === 'object') visit(object, isReused);
    else if (object) warnings.add('json', `Object ${count} was left out, as it is not JSON: ${excerpt(object)}.`);
  };
  const takeAll = (tape: Float64Array, texts: string[]): void => {
    for (let at = 0, text = 0; at < tape.length; at += 2 + tape[at + 1]) {
      const slot = tape[at];
      if (slot === TEXT) {
        take(parse(texts[text++]), false);
        continue;
      }
      if (slot <= NEW_SHAPE) {
        const object = parse(texts[text++]);
        shapes[NEW_SHAPE - slot] = typeof object === 'object' ? new Shape(object) : object;
      }
      const shape = shapes[slot < 0 ? NEW_SHAPE - slot : slot];
      if (typeof shape === 'object') shape.fill(tape, at + 2);
      take(typeof shape === 'object' ? shape.object : shape, true);
    }
  };
  for await (const piece of list ? after(utf8, list) : utf8) {
    const found = scan(piece);
    takeAll(found.tape, found.texts);
    ({ closed, unfinishedBytes } = found);
    refuseAbove(unfinishedBytes, importLimits.recordCharacters, 'characters in a JSON object');
    if (list && closed) break;
  }
  if (unfinishedBytes > 0) warnings.add('cut', `The file is cut off in object ${count + 1}, which was left out.`);
  else if (list && !closed) warnings.add('cut', `The file is cut off after object ${count}: its list never ends.`);
}
