// Many spans at once. A program repeats few kernels and calls, so what they have in common is said once, as a type.
import { traceLimits } from '../base/limits.ts';
import type { Span, SpanBatch, SpanType } from './span.ts';

const SPANS_PER_BATCH = traceLimits.spansPerBatch;
const NO_NUMBERS: number[] = [];

/** How many numbers each span of a type has. */
export function numbersOf({ details }: Pick<SpanType, 'details'>): number {
  let count = 0;
  for (const key in details) if (details[key] === null) count++;
  return count;
}

export function fillDetails(pattern: SpanType['details'], numbers: ArrayLike<number>, at: number): Span['details'] {
  if (!pattern) return undefined;
  const details = { ...pattern };
  for (const key in details) details[key] ??= numbers[at++] ?? NaN;
  return details as Span['details'];
}

/** Splits details into those of a type and those of one span. */
export function liftNumbers(details: Span['details']): { pattern: SpanType['details']; numbers: number[] } {
  const pattern: SpanType['details'] = details && { ...details };
  const numbers: number[] = [];
  for (const key in pattern) {
    const value = pattern[key];
    if (value !== null && typeof value !== 'number') continue;
    numbers.push(value ?? NaN);
    pattern[key] = null;
  }
  return { pattern, numbers };
}

/** A copy with room for at least as many again, and `more`. */
export function withRoom<Column extends Float64Array | Int32Array | Uint32Array | Uint8Array>(
  numbers: Column,
  more: number,
): Column {
  const larger = new (numbers.constructor as new (length: number) => Column)(2 * numbers.length + more);
  larger.set(numbers);
  return larger;
}

/** Gathers spans, and sends them whenever it has a batch. It knows a type by its identity, so reuse those. */
export class SpanBatcher {
  readonly #baseNs: bigint;
  readonly #send: (batch: SpanBatch) => void;
  readonly #known = new Map<SpanType, { position: number; numbers: number }>();
  readonly #type = new Uint32Array(SPANS_PER_BATCH);
  readonly #startNs = new Float64Array(SPANS_PER_BATCH);
  readonly #endNs = new Float64Array(SPANS_PER_BATCH);
  readonly #correlation = new Float64Array(SPANS_PER_BATCH);
  #numbers = new Float64Array(SPANS_PER_BATCH);
  #length = 0;
  #usedNumbers = 0;

  constructor(baseNs: bigint, send: (batch: SpanBatch) => void) {
    this.#baseNs = baseNs;
    this.#send = send;
  }

  /** The span's numbers are copied from `numbers`, starting at `from`. */
  add(
    type: SpanType,
    startNs: number,
    endNs: number,
    correlation = 0,
    numbers: ArrayLike<number> = NO_NUMBERS,
    from = 0,
  ): void {
    const known = this.#known.get(type) ?? this.#meet(type);
    const at = this.#length++;
    this.#type[at] = known.position;
    this.#startNs[at] = startNs;
    this.#endNs[at] = endNs;
    this.#correlation[at] = correlation;
    if (this.#usedNumbers + known.numbers > this.#numbers.length)
      this.#numbers = withRoom(this.#numbers, known.numbers);
    for (let number = 0; number < known.numbers; number++) this.#numbers[this.#usedNumbers++] = numbers[from + number];
    if (this.#length === SPANS_PER_BATCH) this.flush();
  }

  flush(): void {
    const length = this.#length;
    if (length === 0) return;
    const batch = {
      baseNs: this.#baseNs,
      types: [...this.#known.keys()],
      type: this.#type.slice(0, length),
      startNs: this.#startNs.slice(0, length),
      endNs: this.#endNs.slice(0, length),
      correlation: this.#correlation.slice(0, length),
      numbers: this.#numbers.slice(0, this.#usedNumbers),
    };
    this.#known.clear();
    this.#length = this.#usedNumbers = 0;
    this.#send(batch);
  }

  #meet(type: SpanType): { position: number; numbers: number } {
    const known = { position: this.#known.size, numbers: numbersOf(type) };
    this.#known.set(type, known);
    return known;
  }
}

/** Sends on the spans of a batch that are wanted. Their times count from the batch's base. */
export function filterSpans(
  batch: SpanBatch,
  isWanted: (type: SpanType, startNs: number, endNs: number) => boolean,
  send: (batch: SpanBatch) => void,
): void {
  const { baseNs, types, type, startNs, endNs, correlation, numbers } = batch;
  if (type.every((position, span) => isWanted(types[position], startNs[span], endNs[span]))) return send(batch);
  const [kept, counts] = [new SpanBatcher(baseNs, send), types.map(numbersOf)];
  for (let span = 0, at = 0; span < type.length; at += counts[type[span++]]) {
    if (isWanted(types[type[span]], startNs[span], endNs[span]))
      kept.add(types[type[span]], startNs[span], endNs[span], correlation[span], numbers, at);
  }
  kept.flush();
}

export function* spansIn({ baseNs, types, type, startNs, endNs, correlation, numbers }: SpanBatch): Generator<Span> {
  const counts = types.map(numbersOf);
  for (let span = 0, at = 0; span < type.length; at += counts[type[span++]]) {
    const { details, ...common } = types[type[span]];
    const made = common as Span;
    made.startNs = baseNs + BigInt(Math.round(startNs[span]));
    made.endNs = baseNs + BigInt(Math.round(endNs[span]));
    if (correlation[span] > 0) made.correlation = correlation[span];
    if (details) made.details = fillDetails(details, numbers, at);
    yield made;
  }
}
