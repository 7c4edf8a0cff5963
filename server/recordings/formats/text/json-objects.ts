// Traces of crashed programs are never closed, and intel_gpu_top leaves out brackets and commas. So the objects of a
// list are found by their braces, and each goes to JSON.parse by itself.
import { importLimits } from '../../../../shared/base/limits.ts';
import { refuseAbove } from '../limits.ts';
import { excerpt, type Warnings } from '../warnings.ts';
import type { TextFile } from './text-file.ts';

export type JsonObject = Record<string, unknown>;

const [QUOTE, BACKSLASH, NEWLINE, OPEN, CLOSE, LIST_END] = [...'"\\\n{}]'].map((mark) => mark.charCodeAt(0));
const MAX_START = 256;
/** A well-formed object with one level of objects in it, as most events are. Matching it is faster than any loop here. */
const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
const objectOf = (part: string): string => String.raw`\{[^{}"]*(?:(?:${part})[^{}"]*)*\}`;
const SHALLOW_OBJECT = new RegExp(objectOf(`${STRING}|${objectOf(STRING)}`), 'y');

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

class ObjectScanner {
  /** Whether a `]` has followed the last object. */
  closed = false;
  #depth = 0;
  #inString = false;
  #escaped = false;
  #unfinished = '';

  get insideObject(): boolean {
    return this.#depth > 0;
  }

  scan(chunk: string, onObject: (text: string) => void, stopWhenClosed: boolean): void {
    let start = 0;
    let [newline, backslash] = [-1, -1];
    const next = (mark: string, from: number): number => (chunk.indexOf(mark, from) + 1 || chunk.length) - 1;
    for (let at = 0; at < chunk.length; at++) {
      if (this.#inString && !this.#escaped) {
        // Most of a trace is the inside of strings, which indexOf passes over several times faster.
        if (newline < at) newline = next('\n', at);
        if (backslash < at) backslash = next('\\', at);
        at = Math.min(next('"', at), newline, backslash);
      }
      const code = chunk.charCodeAt(at);
      if (this.#inString && code !== NEWLINE) {
        this.#inString = this.#escaped || code !== QUOTE;
        this.#escaped = !this.#escaped && code === BACKSLASH;
      } else if (code === OPEN) {
        this.closed = false;
        SHALLOW_OBJECT.lastIndex = at;
        if (this.#depth === 0 && SHALLOW_OBJECT.test(chunk)) {
          [start, at] = [at, SHALLOW_OBJECT.lastIndex - 1];
          onObject(chunk.slice(start, at + 1));
        } else if (this.#depth++ === 0) start = at;
      } else if (this.#depth === 0) {
        this.closed ||= code === LIST_END;
        if (this.closed && stopWhenClosed) return;
      } else if (code === QUOTE) {
        this.#inString = true;
      } else if (this.#inString || (code === CLOSE && --this.#depth === 0)) {
        // No JSON string holds a line break, so one ends the object there, and with it the harm of a stray quote.
        onObject(this.#unfinished + chunk.slice(start, at + 1));
        this.#unfinished = '';
        this.#depth = 0;
        this.#inString = this.#escaped = false;
      }
    }
    if (this.insideObject) this.#unfinished += chunk.slice(start);
    refuseAbove(this.#unfinished.length, importLimits.recordCharacters, 'characters in a JSON object');
  }
}

async function* after(chunks: AsyncIterable<string>, start: RegExp): AsyncIterable<string> {
  let searched: string | undefined = '';
  for await (const chunk of chunks) {
    if (searched === undefined) {
      yield chunk;
      continue;
    }
    searched = searched.slice(-MAX_START) + chunk;
    const match = start.exec(searched);
    if (!match) continue;
    yield searched.slice(match.index + match[0].length);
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

/**
 * Visits the outermost objects of a file, or with `list` those of the list whose `[` that pattern ends in.
 * Such a list is expected to be closed. An object that is not `wanted` is passed over without being parsed.
 */
export async function forEachObject(
  { chunks }: Pick<TextFile, 'chunks'>,
  warnings: Warnings,
  visit: (object: JsonObject) => void,
  { list, wanted }: { list?: RegExp; wanted?: (text: string) => boolean } = {},
): Promise<void> {
  const scanner = new ObjectScanner();
  let count = 0;
  const onObject = (text: string): void => {
    count++;
    if (wanted && !wanted(text)) return;
    const object = parseLeniently(text);
    if (object) visit(object);
    else warnings.add('json', `Object ${count} was left out, as it is not JSON: ${excerpt(text)}.`);
  };
  for await (const chunk of list ? after(chunks, list) : chunks) {
    scanner.scan(chunk, onObject, list !== undefined);
    if (list && scanner.closed) break;
  }
  if (scanner.insideObject) warnings.add('cut', `The file is cut off in object ${count + 1}, which was left out.`);
  else if (list && !scanner.closed)
    warnings.add('cut', `The file is cut off after object ${count}: its list never ends.`);
}
