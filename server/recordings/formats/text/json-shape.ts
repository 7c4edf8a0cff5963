// Objects that differ only in their numbers. native/json/scanner.h says which numbers, and shape.h how they are marked.
import { isObject, numberIn, type JsonObject } from './json-values.ts';

const MARK = '\0';

/** Where a number of a shape's objects is: at a position among each one's numbers or, at -1, the same in all. */
export interface Field {
  position: number;
  constant: number;
}

/** Reads one object of a shape, whose numbers are on `tape` from `from` on. */
export type ShapeReader = (tape: Float64Array, from: number) => void;

export const valueOf = ({ position, constant }: Field, tape: Float64Array, from: number): number =>
  position < 0 ? constant : tape[from + position];

interface Hole {
  holder: JsonObject;
  key: string;
  position: number;
  /** For a number inside a string. */
  around?: [string, string];
}

function holesIn(holder: JsonObject, holes: Hole[] = []): Hole[] {
  for (const key in holder) {
    const value = holder[key];
    if (isObject(value)) holesIn(value, holes);
    if (typeof value !== 'string' || !value.includes(MARK)) continue;
    const [before, position, after] = value.split(MARK);
    holes.push({ holder, key, position: Number(position), around: after === undefined ? after : [before, after] });
  }
  return holes;
}

/** The text of an object, from that of its shape. */
export const unmarked = (text: string, tape: Float64Array, from: number): string =>
  text.replace(/\\u0000(\d+)\\u0000|"\\u0000(\d+)"/g, (_, part?: string, whole?: string) =>
    String(tape[from + Number(part ?? whole)]),
  );

export class Shape {
  /** One of its objects. Only what has no holes can be relied on, unless it was just filled. */
  readonly object: JsonObject;
  #holes: Hole[] = [];

  /** That of only this object. */
  constructor(object: JsonObject) {
    this.object = object;
  }

  /** From an object with marks for its holes, and the first numbers for them. */
  static marked(object: JsonObject, tape: Float64Array, from: number): Shape {
    const shape = new Shape(object);
    shape.#holes = holesIn(object);
    shape.filled(tape, from);
    return shape;
  }

  /** A member of its object, or of an object in that, as `numberIn` reads it. */
  field(key: string, holder = this.object): Field {
    const hole = this.#holes.find((each) => each.holder === holder && each.key === key);
    return { position: hole?.position ?? -1, constant: numberIn(holder[key]) };
  }

  /** The same object each time, with other numbers. */
  filled(tape: Float64Array, from: number): JsonObject {
    for (const { holder, key, position, around } of this.#holes) {
      const number = tape[from + position];
      holder[key] = around ? around[0] + number + around[1] : number;
    }
    return this.object;
  }
}

/** For a reader that keeps what was filled. Arrays never change. */
export function copyOf(object: JsonObject): JsonObject {
  const copy = { ...object };
  for (const key in copy) if (isObject(copy[key])) copy[key] = copyOf(copy[key]);
  return copy;
}
