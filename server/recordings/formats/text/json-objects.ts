// Traces of crashed programs are never closed, and intel_gpu_top leaves out brackets and commas. So the objects of a
// list are found by their braces (native/json/scanner.h), and each goes to JSON.parse by itself.
import { excerpt, type Warnings } from '../warnings.ts';
import { JsonScan } from './json-scan.ts';
import { Shape, unmarked, type ShapeReader } from './json-shape.ts';
import type { JsonObject } from './json-values.ts';
import type { Scanned } from './kept-scan.ts';
import type { TextFile } from './text-file.ts';

const [TEXT, NEW_SHAPE] = [-1, -2];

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

/** Is asked once for each shape, just before its first object. Without a reader, its objects are passed over. */
type ReaderOf = (shape: Shape) => ShapeReader | undefined;

/** One walk through the objects of a file. */
class Walk {
  count = 0;
  /** By slot. */
  readonly #readers: (ShapeReader | undefined)[] = [];

  constructor(
    readonly warnings: Warnings,
    readonly readerOf: ReaderOf,
  ) {}

  take({ tape, texts }: Scanned): void {
    let at = this.#readKnown(tape, 0);
    for (const text of texts) {
      this.count++;
      this.#parse(text, tape[at] | 0, tape, at + 2)?.(tape, at + 2);
      at = this.#readKnown(tape, at + 2 + (tape[at + 1] | 0));
    }
  }

  /** Reads on until an object comes with a text, and gives its place. */
  #readKnown(tape: Float64Array, at: number): number {
    for (; at < tape.length && tape[at] >= 0; at += 2 + (tape[at + 1] | 0)) {
      this.count++;
      this.#readers[tape[at] | 0]?.(tape, at + 2);
    }
    return at;
  }

  #parse(text: string, slot: number, tape: Float64Array, from: number): ShapeReader | undefined {
    const object = parseLeniently(text);
    const reader = object
      ? this.readerOf(slot === TEXT ? new Shape(object) : Shape.marked(object, tape, from))
      : this.#warner(slot === TEXT ? text : unmarked(text, tape, from));
    if (slot === TEXT) return reader;
    // An array with holes would become a dictionary.
    while (this.#readers.length < NEW_SHAPE - slot) this.#readers.push(undefined);
    return (this.#readers[NEW_SHAPE - slot] = reader);
  }

  /** Only the first warning is shown, so the first object's text does for all of a shape. */
  #warner(text: string): ShapeReader {
    return () => this.warnings.add('json', `Object ${this.count} was left out, as it is not JSON: ${excerpt(text)}.`);
  }
}

/** The outermost objects of a file. */
export class JsonObjects extends JsonScan {
  async forEach(warnings: Warnings, readerOf: ReaderOf): Promise<void> {
    const walk = new Walk(warnings, readerOf);
    let last: Scanned | undefined;
    for await (last of this.pieces()) walk.take(last);
    if (last?.unfinishedBytes)
      warnings.add('cut', `The file is cut off in object ${walk.count + 1}, which was left out.`);
    else if (this.scanning.list && !last?.closed)
      warnings.add('cut', `The file is cut off after object ${walk.count}: its list never ends.`);
  }
}

export const forEachObject = (file: TextFile, warnings: Warnings, visit: (object: JsonObject) => void): Promise<void> =>
  new JsonObjects(file, {}).forEach(warnings, (shape) => () => visit(shape.object));
