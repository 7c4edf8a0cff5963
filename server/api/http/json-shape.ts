import { ZescopeError } from '../../../shared/base/errors.ts';
import { requestLimits } from '../../../shared/base/limits.ts';
import { formatCount } from '../../../shared/base/units.ts';
import { takingTurns } from '../../system/turns.ts';

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const STEP_BYTES = 2 ** 18;

/** Goes through JSON without building anything. Whether it is valid is for the parser to say. */
class Shape {
  containers = 0;
  commas = 0;
  deepest = 0;
  #depth = 0;
  #inText = false;
  #escaped = false;

  take(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (this.#escaped) this.#escaped = false;
      else if (byte === QUOTE) this.#inText = !this.#inText;
      else if (this.#inText) this.#escaped = byte === BACKSLASH;
      else if (byte === COMMA) this.commas++;
      else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) this.#depth--;
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        this.containers++;
        this.deepest = Math.max(this.deepest, ++this.#depth);
      }
    }
  }
}

const tooMany = (most: number, what: string): Error =>
  new ZescopeError('limit', `This request’s body is limited to ${formatCount(most)} ${what}.`);

/** A few megabytes of brackets take a second to parse, in one piece, so they are refused before that. */
export async function refuseIntricateJson(json: Uint8Array, mostValues: number): Promise<void> {
  const { values, depth } = requestLimits;
  const [shape, giveWay] = [new Shape(), takingTurns()];
  for (let at = 0; at < json.length; at += STEP_BYTES) {
    shape.take(json.subarray(at, at + STEP_BYTES));
    if (shape.deepest > depth) throw new ZescopeError('limit', `A request’s body is limited to ${depth} levels.`);
    if (shape.containers + shape.commas > mostValues) throw tooMany(mostValues, 'values');
    if (shape.containers > values) throw tooMany(values, 'lists and objects');
    await giveWay();
  }
}
